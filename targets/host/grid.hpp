#pragma once

#include <array>
#include <cstdint>

#include "spec/core/operand.hpp"

/// Where elements lie in memory. Every layout of a tile or a view, and every broadcast, is a grid,
/// so one copy serves them all.
namespace tilecert::targets::host {

using spec::DType;
using spec::Extent;

/// Turns a row or column number into an offset, by reading it as the digits of a mixed radix.
class Axis {
 public:
  /// Adds a digit that varies more slowly than those before it.
  Axis& nest(std::int64_t count, std::int64_t strideBytes);

  [[nodiscard]] std::int64_t length() const { return length_; }
  [[nodiscard]] std::int64_t offsetBytes(std::int64_t index) const;
  /// A run is a stretch of evenly spaced elements.
  [[nodiscard]] std::int64_t runElementsFrom(std::int64_t index) const;
  [[nodiscard]] std::int64_t runStrideBytes() const { return digits_[0].strideBytes; }

 private:
  struct Digit {
    std::int64_t count = 1;
    std::int64_t strideBytes = 0;
  };

  std::array<Digit, spec::kViewRank> digits_{};
  std::size_t slowest_ = 0;
  std::int64_t length_ = 1;
};

struct Grid {
  std::uint8_t* origin = nullptr;
  DType dtype = DType::F32;
  Axis rows{};
  Axis cols{};

  static Grid rowMajor(std::uint8_t* origin, DType dtype, Extent extent);

  /// The same elements as unsigned integers, which no arithmetic disturbs.
  [[nodiscard]] Grid asBits() const;
  [[nodiscard]] Grid transposed() const { return {origin, dtype, cols, rows}; }
  /// The first `period` columns over and over, for at least `length` columns.
  [[nodiscard]] Grid repeatingColumns(std::int64_t period, std::int64_t length) const;
  [[nodiscard]] Grid repeatingFirstRow(std::int64_t length) const {
    return transposed().repeatingColumns(1, length).transposed();
  }
};

/// Copies between grids whose elements have one size. It leaves out whatever lies beyond either
/// grid, so no combination of extents can reach past a tile.
void copy(const Grid& to, const Grid& from, Extent extent);

/// Sets every element of `extent` to the low bytes of `bits`.
void fill(const Grid& to, std::uint64_t bits, Extent extent);

}  // namespace tilecert::targets::host
