#pragma once

#include <optional>
#include <vector>

#include "spec/core/csv.hpp"
#include "spec/legality/expression.hpp"
#include "spec/legality/instruction.hpp"

/// The ways to build legal operands for a form. The rules still have the last word.
namespace tilecert::spec {

/// The variables of a recipe's extents: the rows, columns and depth of the domain, the elements in
/// a 32-byte block, and the widest capacity among the other operands.
enum class Measure : std::uint8_t { R, C, K, B, W };
inline constexpr auto kMeasureNames = std::to_array<std::string_view>({"R", "C", "K", "B", "W"});
constexpr Words namesOf(Measure /*tag*/) { return kMeasureNames; }

/// The values that tell right from wrong for an instruction.
enum class DataHint : std::uint8_t {
  Numbers,
  Bits,
  Counts,
  Powers,
  Ties,
  Sums,
  Products,
  Quotients,
  Small
};
inline constexpr auto kDataHintNames = std::to_array<std::string_view>(
    {"numbers", "bits", "counts", "powers", "ties", "sums", "products", "quotients", "small"});
constexpr Words namesOf(DataHint /*tag*/) { return kDataHintNames; }

struct OperandRecipe {
  Expression rows;
  Expression cols;
  Location location = Location::Vec;
  Layout layout = Layout::ND;
  std::optional<DType> fixedType{};
  /// Takes the last type of a choice rather than the first.
  bool takesSecondType = false;
  bool whollyValid = false;
  bool padded = false;
  /// Lies on the first source in its location.
  bool inPlace = false;
};

struct Recipe {
  const Form* form = nullptr;
  /// One per slot of the form.
  std::vector<OperandRecipe> operands;
  /// The operands' capacities follow from one set of R, C and K, with no slack of their own.
  bool sharedCapacities = false;
  DataHint data = DataHint::Numbers;

  [[nodiscard]] bool usesDepth() const;
};

Recipe readRecipe(const CsvRow& row, const Form& form);

}  // namespace tilecert::spec
