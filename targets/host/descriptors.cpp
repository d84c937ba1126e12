#include "targets/host/descriptors.hpp"

#include "targets/worker/backend.hpp"

namespace tilecert::targets::host {
namespace {

void require(bool condition, const char* complaint) {
  if (!condition) throw Refusal(complaint);
}

/// A5's buffers are nowhere smaller than A2/A3's, so cpu has A5's.
std::int64_t capacityBytes(Location location, Profile profile) {
  constexpr std::int64_t kKib = 1024;
  const bool small = profile == Profile::A2A3;
  switch (location) {
    case Location::Vec: return (small ? 192 : 256) * kKib;
    case Location::Mat: return 512 * kKib;
    case Location::Acc: return (small ? 128 : 256) * kKib;
    case Location::Bias: return (small ? 1 : 4) * kKib;
    case Location::Scaling: return (small ? 2 : 4) * kKib;
    default: return 64 * kKib;
  }
}

void requireWholeBlocks(const Tile& tile) {
  const std::int64_t fractalBytes = tile.type.fractalBytes;
  require(fractalBytes == 32 || fractalBytes == 512 || fractalBytes == 1024,
          "no fractal has this size");
  if (isBoxed(tile.type.layout)) {
    const bool rowsAreFree = tile.isIn(Location::Vec) || tile.rows() == 1 || fractalBytes == 32;
    const Extent box = tile.box();
    require(tile.cols() % box.cols == 0 && (rowsAreFree || tile.rows() % box.rows == 0),
            "the tile ends inside a box");
  } else {
    const std::int64_t lineElements = tile.type.layout == Layout::ND ? tile.cols() : tile.rows();
    require(lineElements * tile.elementBytes() % kBlockBytes == 0,
            "the tile's contiguous dimension ends inside a 32-byte block");
  }
}

void requireValidInside(const Tile& tile) {
  require(tile.valid.rows >= 0 && tile.valid.rows <= tile.rows() && tile.valid.cols >= 0 &&
              tile.valid.cols <= tile.cols(),
          "the valid region does not fit the tile");
}

}  // namespace

void OnChipMemory::place(Tile& tile, std::int64_t addressBytes, Profile profile) {
  const Location location = tile.type.location;
  require(addressBytes % kBlockBytes == 0, "the address is not a multiple of 32");
  require(addressBytes >= 0 && addressBytes <= capacityBytes(location, profile) - tile.sizeBytes(),
          "the tile reaches outside its location");
  std::vector<std::uint8_t>& buffer = buffers_[static_cast<std::size_t>(location)];
  buffer.resize(capacityBytes(location, Profile::Cpu));
  tile.bytes = buffer.data() + addressBytes;
}

Tile declareTile(spec::TileType type, Extent valid, Profile profile) {
  if (type.location == Location::Left && isInnerRowMajor(type.layout))
    type.layout = profile == Profile::A2A3 ? Layout::ZZ : Layout::NZ;
  const Tile tile{type, valid};
  require(isElement(type.dtype), "no tile holds this type");
  require(tile.sizeBytes() <= capacityBytes(type.location, profile),
          "the tile is larger than its location");
  requireWholeBlocks(tile);
  requireValidInside(tile);
  return tile;
}

void setValidShape(Tile& tile, Extent valid) {
  require(tile.type.valid == Extent{spec::kUnknown, spec::kUnknown},
          "set_validshape: the tile's type fixes a valid extent");
  tile.valid = valid;
  requireValidInside(tile);
}

void reshape(Tile& dst, const Tile& src) {
  require(dst.isIn(src.type.location), "treshape: the tiles differ in location");
  require(dst.sizeBytes() == src.sizeBytes(), "treshape: the tiles differ in size");
  require(isBoxed(dst.type.layout) == isBoxed(src.type.layout), "treshape: only one tile is boxed");
  dst.bytes = src.bytes;
}

}  // namespace tilecert::targets::host
