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

/// The byte that holds a bit. A shift rounds down, which a negative stride needs.
std::uint8_t* byteAt(std::uint8_t* origin, std::int64_t offsetBits) {
  return origin + (offsetBits >> 3);
}

std::int64_t offsetBitsOf(const Grid& grid, std::int64_t row, std::int64_t col) {
  return grid.rows.offsetBits(row) + grid.cols.offsetBits(col);
}

bool holds(const Grid& grid, std::int64_t row, std::int64_t col) {
  return row >= 0 && row < grid.rows.length() && col >= 0 && col < grid.cols.length();
}

void copyAlongRows(const Grid& to, const Grid& from, Extent extent) {
  const std::int64_t elementBytes = bytesOf(to.dtype);
  const std::int64_t toStrideBytes = to.cols.runStrideBits() / 8;
  const std::int64_t fromStrideBytes = from.cols.runStrideBits() / 8;
  for (std::int64_t col = 0; col < extent.cols;) {
    const std::int64_t count =
        std::min({extent.cols - col, to.cols.runElementsFrom(col), from.cols.runElementsFrom(col)});
    std::uint8_t* const toTop = byteAt(to.origin, to.cols.offsetBits(col));
    std::uint8_t* const fromTop = byteAt(from.origin, from.cols.offsetBits(col));
    for (std::int64_t row = 0; row < extent.rows; ++row) {
      copyRun({byteAt(toTop, to.rows.offsetBits(row)), toStrideBytes},
              {byteAt(fromTop, from.rows.offsetBits(row)), fromStrideBytes}, count, elementBytes);
    }
    col += count;
  }
}

/// Whether the rows of `extent` follow each other without a gap.
bool isDense(const Grid& grid, Extent extent) {
  const std::int64_t elementBits = bitsOf(grid.dtype);
  return grid.cols.runStrideBits() == elementBits && grid.cols.runElementsFrom(0) >= extent.cols &&
         grid.rows.runStrideBits() == extent.cols * elementBits &&
         grid.rows.runElementsFrom(0) >= extent.rows;
}

}  // namespace

Side& Side::nest(std::int64_t count, std::int64_t strideBits) {
  axis_.then(count, strideBits);
  length_ *= count;
  return *this;
}

Side Side::part(std::int64_t first, std::int64_t length) const {
  Side part = *this;
  part.length_ = std::max<std::int64_t>(std::min(length, length_ - first), 0);
  if (part.length_ > 0) part.axis_ = axis_.from(first);
  return part;
}

Grid Grid::rowMajor(std::uint8_t* origin, DType dtype, Extent extent) {
  Grid grid{origin, dtype};
  grid.rows.nest(extent.rows, extent.cols * bitsOf(dtype));
  grid.cols.nest(extent.cols, bitsOf(dtype));
  return grid;
}

Grid Grid::asBits() const {
  constexpr std::array kByWidth{DType::I4, DType::UI8, DType::UI16, DType::UI32, DType::UI64};
  return {origin, kByWidth[std::countr_zero(static_cast<unsigned>(bitsOf(dtype) / 4))], rows, cols};
}

Grid Grid::rowsAs(DType other) const {
  const std::int64_t elementBits = bitsOf(dtype);
  const std::int64_t contiguous = cols.runStrideBits() == elementBits
                                      ? cols.runElementsFrom(0)
                                      : std::min<std::int64_t>(cols.length(), 1);
  return {byteAt(origin, cols.offsetBits(0)), other, rows,
          Side().nest(contiguous * elementBits / bitsOf(other), bitsOf(other))};
}

Grid Grid::repeatingColumns(std::int64_t period, std::int64_t length) const {
  const std::int64_t count = std::min(period, cols.runElementsFrom(0));
  if (count == 0) return *this;
  return {byteAt(origin, cols.offsetBits(0)), dtype, rows,
          Side().nest(count, cols.runStrideBits()).nest(spec::ceilDiv(length, count), 0)};
}

std::uint64_t Grid::get(std::int64_t row, std::int64_t col) const {
  if (!holds(*this, row, col)) return 0;
  const std::int64_t offsetBits = offsetBitsOf(*this, row, col);
  const std::uint8_t* const byte = byteAt(origin, offsetBits);
  if (isPacked(dtype)) return *byte >> (offsetBits & 4) & 0xfU;
  std::uint64_t bits = 0;
  for (std::int64_t index = 0; index < bytesOf(dtype); ++index)
    bits |= std::uint64_t{byte[index]} << (8 * index);
  return bits;
}

void Grid::set(std::int64_t row, std::int64_t col, std::uint64_t bits) const {
  if (!holds(*this, row, col)) return;
  const std::int64_t offsetBits = offsetBitsOf(*this, row, col);
  std::uint8_t* const byte = byteAt(origin, offsetBits);
  if (isPacked(dtype)) {
    const std::int64_t shift = offsetBits & 4;
    bits = (*byte & 0xf0U >> shift) | (bits & 0xfU) << shift;
  }
  auto element = std::bit_cast<std::array<std::uint8_t, 8>>(bits);
  copyRun({byte, 0}, {element.data(), 0}, 1, bytesOf(dtype));
}

void copy(const Grid& to, const Grid& from, Extent extent) {
  const std::int64_t rows = std::min({extent.rows, to.rows.length(), from.rows.length()});
  const std::int64_t cols = std::min({extent.cols, to.cols.length(), from.cols.length()});
  if (rows <= 0 || cols <= 0) return;
  const std::int64_t elementBits = bitsOf(to.dtype);
  if (isPacked(to.dtype) || bitsOf(from.dtype) != elementBits) {
    forEachElement({rows, cols}, [&](auto row, auto col) { to.set(row, col, from.get(row, col)); });
  } else if (isDense(to, {rows, cols}) && isDense(from, {rows, cols})) {
    std::memmove(byteAt(to.origin, offsetBitsOf(to, 0, 0)),
                 byteAt(from.origin, offsetBitsOf(from, 0, 0)), rows * cols * elementBits / 8);
  } else if (cols == 1 || (to.rows.runStrideBits() == elementBits && rows > 1)) {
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
