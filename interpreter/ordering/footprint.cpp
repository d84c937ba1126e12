#include "interpreter/ordering/footprint.hpp"

#include <span>

namespace tilecert::interpreter {
namespace {

using spec::ByteRange;
using Offsets = std::span<const std::int64_t>;

/// Puts `piece` at each offset, and joins what touches.
void addAtEach(Offsets offsets, ByteRange piece, std::vector<ByteRange>& ranges) {
  for (const std::int64_t offset : offsets) {
    if (ranges.empty() || ranges.back().end != offset + piece.begin)
      ranges.push_back({offset + piece.begin, 0});
    ranges.back().end = offset + piece.end;
  }
}

/// Works along the axis whose elements are adjacent, so that no single element is visited.
std::vector<ByteRange> rangesOf(Offsets rows, Offsets cols, std::int64_t elementBytes) {
  if (rows.size() > 1 && rows[1] - rows[0] == elementBytes) std::swap(rows, cols);
  std::vector<ByteRange> pieces;
  addAtEach(cols, {0, elementBytes}, pieces);
  std::vector<ByteRange> ranges;
  for (const ByteRange piece : pieces) addAtEach(rows, piece, ranges);
  return ranges;
}

}  // namespace

std::vector<ByteRange> footprintOf(const spec::Tile& tile, spec::Extent region,
                                   spec::Extent corner) {
  const spec::TileType& type = tile.type;
  if (region.rows <= 0 || region.cols <= 0) return {};
  if (isPacked(type.dtype)) {
    return footprintOf(asBytes(tile), asBytes(region, type.dtype, type.layout),
                       asBytes(corner, type.dtype, type.layout));
  }
  if (region == type.capacity && region == tile.pitch())
    return {{tile.addressBytes, tile.addressBytes + type.sizeBytes()}};
  if (const auto run = oneRunOf(tile, region); run && corner == spec::Extent{0, 0}) return {*run};
  const spec::Addressing where =
      addressingOf(tile, {corner.rows + region.rows, corner.cols + region.cols});
  return rangesOf(Offsets(where.rowBytes).subspan(corner.rows),
                  Offsets(where.colBytes).subspan(corner.cols), bytesOf(type.dtype));
}

std::vector<ByteRange> footprintOf(const spec::View& view) {
  const spec::View stored = asBytes(view);
  if (stored.extent().rows == 0 || stored.extent().cols == 0) return {};
  if (const auto run = oneRunOf(stored)) return {*run};
  const spec::Addressing where = addressingOf(stored);
  return rangesOf(where.rowBytes, where.colBytes, bytesOf(stored.dtype));
}

}  // namespace tilecert::interpreter
