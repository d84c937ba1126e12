#pragma once

#include <algorithm>
#include <cstdint>

#include "targets/axis.hpp"

/// Where elements lie in memory. Every layout of a tile or a view, every window and every broadcast
/// is a grid, so one copy serves them all. Offsets count bits, since two elements may share a byte.
namespace tilecert::targets::host {

using spec::DType;
using spec::Extent;

/// An axis that ends, so that no access can reach past a tile.
class Side {
 public:
  /// Adds a digit that varies more slowly than those before it.
  Side& nest(std::int64_t count, std::int64_t strideBits);
  /// At most `length` elements from `first` on, which must not be negative.
  [[nodiscard]] Side part(std::int64_t first, std::int64_t length) const;

  [[nodiscard]] std::int64_t length() const { return length_; }
  [[nodiscard]] std::int64_t offsetBits(std::int64_t index) const { return axis_.offsetOf(index); }
  /// A run is a stretch of evenly spaced elements.
  [[nodiscard]] std::int64_t runElementsFrom(std::int64_t index) const {
    return std::min(length_ - index, axis_.run(index));
  }
  [[nodiscard]] std::int64_t runStrideBits() const { return axis_.stride(); }

 private:
  Axis axis_;
  std::int64_t length_ = 1;
};

struct Grid {
  std::uint8_t* origin = nullptr;
  DType dtype = DType::F32;
  Side rows{};
  Side cols{};

  static Grid rowMajor(std::uint8_t* origin, DType dtype, Extent extent);

  [[nodiscard]] Extent extent() const { return {rows.length(), cols.length()}; }
  /// The same elements as integers, which no arithmetic disturbs.
  [[nodiscard]] Grid asBits() const;
  /// The contiguous bytes at the start of each row, as elements of another type.
  [[nodiscard]] Grid rowsAs(DType other) const;
  [[nodiscard]] Grid transposed() const { return {origin, dtype, cols, rows}; }
  /// As much of `size` as lies in the grid from `corner` on.
  [[nodiscard]] Grid window(Extent corner, Extent size) const {
    return {origin, dtype, rows.part(corner.rows, size.rows), cols.part(corner.cols, size.cols)};
  }
  /// The first `period` columns over and over, for at least `length` columns.
  [[nodiscard]] Grid repeatingColumns(std::int64_t period, std::int64_t length) const;
  [[nodiscard]] Grid repeatingFirstRow(std::int64_t length) const {
    return transposed().repeatingColumns(1, length).transposed();
  }

  /// The bits of one element, or zero outside the grid.
  [[nodiscard]] std::uint64_t get(std::int64_t row, std::int64_t col) const;
  /// Does nothing outside the grid.
  void set(std::int64_t row, std::int64_t col, std::uint64_t bits) const;
};

/// Calls `visit(row, col)` for each element, row by row.
template <class Visit>
void forEachElement(Extent extent, const Visit& visit) {
  for (std::int64_t row = 0; row < extent.rows; ++row) {
    for (std::int64_t col = 0; col < extent.cols; ++col) visit(row, col);
  }
}

/// Copies the bits of each element. It leaves out whatever lies beyond either grid, so no
/// combination of extents can reach past a tile.
void copy(const Grid& to, const Grid& from, Extent extent);

/// Sets every element of `extent` to the low end of `bits`.
void fill(const Grid& to, std::uint64_t bits, Extent extent);

}  // namespace tilecert::targets::host
