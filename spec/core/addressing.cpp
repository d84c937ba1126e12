#include "spec/core/addressing.hpp"

#include <initializer_list>

namespace tilecert::spec {
namespace {

/// One digit of a row or column index.
struct Digit {
  std::int64_t extent;
  std::int64_t strideBytes;
};

/// The offsets of the first `count` indices, whose digits come innermost first.
std::vector<std::int64_t> offsets(std::int64_t count, std::int64_t baseBytes,
                                  std::initializer_list<Digit> digits) {
  std::vector<std::int64_t> result(count, baseBytes);
  std::int64_t filled = 1;
  for (const Digit& digit : digits) {
    const std::int64_t end = std::min(count, times(filled, digit.extent));
    for (std::int64_t index = filled; index < end; ++index) {
      result[index] = result[index - filled] + digit.strideBytes;
    }
    filled = std::max(filled, end);
  }
  return result;
}

Addressing withRuns(Addressing addressing, std::int64_t elementBytes) {
  const auto& cols = addressing.colBytes;
  std::int64_t& run = addressing.runElements;
  while (run < std::ssize(cols) && cols[run] - cols[0] == run * elementBytes) ++run;
  return addressing;
}

}  // namespace

Addressing addressingOf(const Tile& tile, Extent region) {
  const TileType& type = tile.type;
  const Extent box = type.box();
  const std::int64_t element = bytesOf(type.dtype);
  const bool byRows = isInnerRowMajor(type.layout);
  const Digit innerRow{box.rows, byRows ? box.cols * element : element};
  const Digit innerCol{box.cols, byRows ? element : box.rows * element};
  // A column of boxes is as tall as the tile, which need not end on a whole box.
  const std::int64_t boxBytes = box.rows * box.cols * element;
  const bool boxesByRows = isOuterRowMajor(type.layout);
  const Digit outerRow{kHuge, boxesByRows ? box.rows * type.capacity.cols * element : boxBytes};
  const Digit outerCol{kHuge, boxesByRows ? boxBytes : box.cols * type.capacity.rows * element};
  return withRuns({offsets(region.rows, tile.addressBytes, {innerRow, outerRow}),
                   offsets(region.cols, 0, {innerCol, outerCol})},
                  element);
}

Addressing addressingOf(const View& view) {
  const std::int64_t element = bytesOf(view.dtype);
  const auto digit = [&](std::size_t dimension) {
    return Digit{view.shape[dimension], times(view.strideElements[dimension], element)};
  };
  const auto [rows, cols] = view.extent();
  const std::int64_t base = view.offsetElements * element;
  if (view.layout == Layout::NZ) {
    return withRuns({offsets(rows, base, {digit(3), digit(2)}),
                     offsets(cols, 0, {digit(4), digit(1), digit(0)})},
                    element);
  }
  if (view.layout == Layout::DN) {
    return withRuns({offsets(rows, base, {digit(3)}),
                     offsets(cols, 0, {digit(4), digit(2), digit(1), digit(0)})},
                    element);
  }
  return withRuns(
      {offsets(rows, base, {digit(3), digit(2), digit(1), digit(0)}), offsets(cols, 0, {digit(4)})},
      element);
}

ByteRange reachOf(const View& view) {
  std::int64_t first = view.offsetElements;
  std::int64_t last = view.offsetElements;
  for (std::size_t dimension = 0; dimension < kViewRank; ++dimension) {
    if (view.shape[dimension] <= 0) return {};
    const std::int64_t span = times(view.shape[dimension] - 1, view.strideElements[dimension]);
    std::int64_t& end = span < 0 ? first : last;
    end = plus(end, span);
  }
  return {times(first, bytesOf(view.dtype)), times(plus(last, 1), bytesOf(view.dtype))};
}

}  // namespace tilecert::spec
