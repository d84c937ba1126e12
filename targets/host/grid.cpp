#include "targets/host/grid.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace tilecert::targets::host {
namespace {

static_assert(std::endian::native == std::endian::little, "PTO's memory is little-endian");

struct Run {
  std::uint8_t* start;
  std::int64_t strideBytes;
};

template <std::size_t kElementBytes>
void copyEach(Run to, Run from, std::int64_t count) {
  for (std::int64_t index = 0; index < count; ++index) {
    std::memmove(to.start + index * to.strideBytes, from.start + index * from.strideBytes,
                 kElementBytes);
  }
}

void copyRun(Run to, Run from, std::int64_t count, std::int64_t elementBytes) {
  if (to.strideBytes == elementBytes && from.strideBytes == elementBytes) {
    std::memmove(to.start, from.start, count * elementBytes);
    return;
  }
  switch (elementBytes) {
    case 1: return copyEach<1>(to, from, count);
    case 2: return copyEach<2>(to, from, count);
    case 4: return copyEach<4>(to, from, count);
    default: return copyEach<8>(to, from, count);
  }
}

void copyAlongRows(const Grid& to, const Grid& from, Extent extent) {
  const std::int64_t elementBytes = bytesOf(to.dtype);
  for (std::int64_t col = 0; col < extent.cols;) {
    const std::int64_t count =
        std::min({extent.cols - col, to.cols.runElementsFrom(col), from.cols.runElementsFrom(col)});
    std::uint8_t* const toTop = to.origin + to.cols.offsetBytes(col);
    std::uint8_t* const fromTop = from.origin + from.cols.offsetBytes(col);
    for (std::int64_t row = 0; row < extent.rows; ++row) {
      copyRun({toTop + to.rows.offsetBytes(row), to.cols.runStrideBytes()},
              {fromTop + from.rows.offsetBytes(row), from.cols.runStrideBytes()}, count,
              elementBytes);
    }
    col += count;
  }
}

/// Whether the rows of `extent` follow each other without a gap.
bool isDense(const Grid& grid, Extent extent) {
  const std::int64_t elementBytes = bytesOf(grid.dtype);
  return grid.cols.runStrideBytes() == elementBytes &&
         grid.cols.runElementsFrom(0) >= extent.cols &&
         grid.rows.runStrideBytes() == extent.cols * elementBytes &&
         grid.rows.runElementsFrom(0) >= extent.rows;
}

}  // namespace

Axis& Axis::nest(std::int64_t count, std::int64_t strideBytes) {
  // The fewer the digits, the longer the runs and the fewer the divisions.
  if (count == 1) return *this;
  Digit& last = digits_[slowest_];
  if (length_ == 1) {
    last = {count, strideBytes};
  } else if (strideBytes == last.count * last.strideBytes) {
    last.count *= count;
  } else {
    digits_[++slowest_] = {count, strideBytes};
  }
  length_ *= count;
  return *this;
}

std::int64_t Axis::offsetBytes(std::int64_t index) const {
  std::int64_t offset = 0;
  for (std::size_t digit = 0; digit < slowest_; ++digit) {
    offset += index % digits_[digit].count * digits_[digit].strideBytes;
    index /= digits_[digit].count;
  }
  return offset + index * digits_[slowest_].strideBytes;
}

std::int64_t Axis::runElementsFrom(std::int64_t index) const {
  return digits_[0].count - (slowest_ == 0 ? index : index % digits_[0].count);
}

Grid Grid::rowMajor(std::uint8_t* origin, DType dtype, Extent extent) {
  return {origin, dtype, Axis().nest(extent.rows, extent.cols * bytesOf(dtype)),
          Axis().nest(extent.cols, bytesOf(dtype))};
}

Grid Grid::asBits() const {
  constexpr std::array kByLogBytes{DType::UI8, DType::UI16, DType::UI32, DType::UI64};
  return {origin, kByLogBytes[std::countr_zero(static_cast<unsigned>(bytesOf(dtype)))], rows, cols};
}

Grid Grid::repeatingColumns(std::int64_t period, std::int64_t length) const {
  const std::int64_t count = std::min(period, cols.runElementsFrom(0));
  return {origin, dtype, rows,
          Axis().nest(count, cols.runStrideBytes()).nest(spec::ceilDiv(length, count), 0)};
}

void copy(const Grid& to, const Grid& from, Extent extent) {
  const std::int64_t rows = std::min({extent.rows, to.rows.length(), from.rows.length()});
  const std::int64_t cols = std::min({extent.cols, to.cols.length(), from.cols.length()});
  if (rows == 0 || cols == 0) return;
  const std::int64_t elementBytes = bytesOf(to.dtype);
  if (isDense(to, {rows, cols}) && isDense(from, {rows, cols})) {
    std::memmove(to.origin, from.origin, rows * cols * elementBytes);
  } else if (cols == 1 || (to.rows.runStrideBytes() == elementBytes && rows > 1)) {
    copyAlongRows(to.transposed(), from.transposed(), {cols, rows});
  } else {
    copyAlongRows(to, from, {rows, cols});
  }
}

void fill(const Grid& to, std::uint64_t bits, Extent extent) {
  auto element = std::bit_cast<std::array<std::uint8_t, sizeof bits>>(bits);
  const Grid one{element.data(), to.dtype};
  copy(to, one.repeatingColumns(1, extent.cols).repeatingFirstRow(extent.rows), extent);
}

}  // namespace tilecert::targets::host
