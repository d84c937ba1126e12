#pragma once

#include <vector>

#include "spec/program/program.hpp"
#include "targets/host/operands.hpp"

namespace tilecert::targets::host {

enum class Profile : std::uint8_t { A2A3, A5, Cpu };
enum class Comparison : std::uint8_t { Eq, Ne, Lt, Le, Gt, Ge };
enum class Rounding : std::uint8_t { NearestEven, NearestAway, Down, Up, TowardZero, Odd };
enum class Saturation : std::uint8_t { Unstated, On, Off };

/// One use of an instruction. It is bound once, when the program is loaded, and points at values
/// that each run refreshes. Operands that its form lacks are null.
struct Call {
  Profile profile = Profile::Cpu;

  /// The tiles and scalars that the instruction computes on, in the order written.
  std::vector<const Value*> inputs{};
  /// The tiles among the inputs.
  std::vector<const Tile*> sources{};
  const Scalar* scalar = nullptr;
  /// A number that is no element, so that its type need not suit the tiles'.
  const Scalar* diagonal = nullptr;
  const Tile* mask = nullptr;
  const Tile* scratch = nullptr;
  const Tile* dst = nullptr;
  /// The first of two results, such as the value that a search found; `dst` is the second.
  const Tile* found = nullptr;
  const View* view = nullptr;

  Comparison comparison = Comparison::Eq;
  Rounding rounding = Rounding::NearestEven;
  Saturation saturation = Saturation::Unstated;
  bool highPrecision = false;
  bool pairwise = false;
  bool atomicAdd = false;
  bool relu = false;
  bool descending = false;
  bool upper = false;

  [[nodiscard]] const Tile& src(std::size_t index = 0) const { return *sources[index]; }
};

Call bindCall(const spec::Operation& operation, std::span<const Value> values, Profile profile);

}  // namespace tilecert::targets::host
