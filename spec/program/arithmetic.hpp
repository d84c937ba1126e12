#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "spec/core/operand.hpp"

/// The scalar operations of MLIR's arith dialect that kernels use around their instructions.
namespace tilecert::spec {

enum class ArithmeticShape : std::uint8_t { Unary, Binary, Compare, Select, Cast };

struct Arithmetic {
  /// Without `arith.`
  std::string_view name;
  ArithmeticShape shape;
  bool takesFloats;
  bool givesFloat;
  /// Empty where the result is undefined. The caller narrows it to the result's type.
  std::optional<Scalar> (*compute)(const Scalar& a, const Scalar& b);
};

const Arithmetic* findArithmetic(std::string_view name);

/// Empty for a word that is no predicate of `arith.cmpi` (or `cmpf`, for floats).
std::optional<bool> compareScalars(std::string_view predicate, const Scalar& a, const Scalar& b);

}  // namespace tilecert::spec
