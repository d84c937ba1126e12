// Moves between tiles.
#include <limits>

#include "targets/host/families/transfer.hpp"
#include "targets/host/instruction.hpp"
#include "targets/host/matrix.hpp"

namespace tilecert::targets::host {
namespace {

using spec::Pad;

void requireSameCapacity(const Call& call, Checker& checker) {
  checker.require(call.src().type.capacity == call.dst->type.capacity,
                  "the source and the destination differ in shape");
}

void checkMoveToBias(const Tile& src, const Tile& dst, Checker& checker) {
  const DType from = src.type.dtype;
  const DType to = dst.type.dtype;
  checker.require(to == DType::F32 ? (checker.onA5() ? kFloats : kIeeeFloats).has(from)
                                   : to == DType::I32 && from == DType::I32,
                  "a bias cannot go from this type to that");
  checker.require(src.rows() == 1 && (checker.onA5() ? dst : src).rowBytes() % 64 == 0,
                  "a bias is not one row of whole 64-byte units");
}

void checkMoveFromMat(const Call& call, Checker& checker) {
  const Tile& dst = *call.dst;
  if (dst.isIn(Location::Bias)) return checkMoveToBias(call.src(), dst, checker);
  requireSameType(call, checker);
  if (dst.isIn(Location::Scaling)) {
    checker.require(dst.rows() == 1 && dst.elementBytes() == 8 && dst.rowBytes() % 128 == 0,
                    "scales are not one row of 64-bit integers in whole 128-byte units");
    return;
  }
  checker.require(dst.isIn(Location::Left) || dst.isIn(Location::Right),
                  "no move goes from Mat to this location");
  checker.require((kFloats | TypeSet{DType::I8}).has(dst.type.dtype),
                  "the matrix unit does not take this type");
}

void checkMove(const Call& call, Checker& checker) {
  const Tile& src = call.src();
  const Tile& dst = *call.dst;
  if (checker.onA2A3() || src.isIn(Location::Mat)) requireSameCapacity(call, checker);
  if (src.isIn(Location::Mat)) return checkMoveFromMat(call, checker);
  const bool fromVec = src.isIn(Location::Vec);
  checker.require(fromVec || src.isIn(Location::Acc), "no move starts from this location");
  checker.require(checker.onA5() ? dst.isIn(Location::Vec) || dst.isIn(Location::Mat)
                                 : dst.isIn(fromVec ? Location::Vec : Location::Mat),
                  "no move goes between these locations");
  if (fromVec) return requireSameType(call, checker);
  requireAccumulatorTypes(src.type.dtype, dst.type.dtype, checker);
  checker.require(checker.onA5() || (dst.elementBytes() == 2 && dst.type.layout == Layout::NZ),
                  "an accumulator moves only to NZ tiles of 16-bit floats");
}

void checkFillPad(const Call& call, Checker& checker) {
  const Tile& dst = *call.dst;
  const Pad pad = dst.type.pad;
  checker.require(call.src().isIn(dst.type.location), "the tiles differ in location");
  checker.require(call.src().elementBytes() == dst.elementBytes(),
                  "the tiles differ in element size");
  requireSameCapacity(call, checker);
  if (dst.isIn(Location::Vec)) {
    checker.require(pad != Pad::Null, "the destination names no pad value");
    return;
  }
  checker.require(dst.isIn(Location::Mat), "the tiles are neither Vec nor Mat tiles");
  checker.require(dst.type.layout == Layout::NZ && (pad == Pad::Null || pad == Pad::Zero),
                  "a Mat tile is not NZ and padded with zero");
}

void checkFillPadInPlace(const Call& call, Checker& checker) {
  requireVecTiles(call, checker);
  checkFillPad(call, checker);
}

void checkFillPadExpand(const Call& call, Checker& checker) {
  const Tile& dst = *call.dst;
  requireVecTiles(call, checker);
  checker.require(call.src().elementBytes() == dst.elementBytes(),
                  "the tiles differ in element size");
  checker.require(dst.type.pad != Pad::Null, "the destination names no pad value");
  checker.require(dst.rows() >= call.src().rows() && dst.cols() >= call.src().cols(),
                  "the destination is smaller than the source");
}

void move(const Call& call) {
  transfer(call, call.dst->grid(), call.src().grid(), call.dst->valid);
}

std::uint64_t padBits(Pad pad, DType dtype) {
  if (pad == Pad::Null || pad == Pad::Zero) return 0;
  if (isFloat(dtype)) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    return encode({.real = pad == Pad::Max ? kInfinity : -kInfinity}, dtype);
  }
  const std::uint64_t least = isUnsigned(dtype) ? 0 : std::uint64_t{1} << (spec::bitsOf(dtype) - 1);
  return pad == Pad::Min ? least : ~least;
}

void fillPad(const Call& call) {
  const Tile& dst = *call.dst;
  const Matrix kept = read(call.src().grid().asBits(), call.src().valid);
  fill(dst.grid(), padBits(dst.type.pad, dst.type.dtype), dst.type.capacity);
  write(dst.grid().asBits(), kept);
}

constexpr auto kInstructions = std::to_array<Instruction>({
    {"tmov", {kAnyType}, checkMove, move},
    {"tfillpad", {kUpTo32Bits}, checkFillPad, fillPad},
    {"tfillpad_inplace", {kUpTo32Bits}, checkFillPadInPlace, fillPad},
    {"tfillpad_expand", {kUpTo32Bits}, checkFillPadExpand, fillPad},
});

}  // namespace

Family layoutFamily() { return kInstructions; }

}  // namespace tilecert::targets::host
