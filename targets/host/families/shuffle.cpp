// Rearrangements of elements of up to 32 bits.
#include <algorithm>

#include "targets/host/instruction.hpp"
#include "targets/host/matrix.hpp"

namespace tilecert::targets::host {
namespace {

using Lanes = std::vector<std::int64_t>;

Matrix readBits(const Tile& tile) { return read(tile.grid().asBits(), tile.valid); }

/// Each row of the first source, followed by that of the second if there is one.
Lanes joinedRows(const Call& call) {
  std::vector<Matrix> sources(call.sources.size(), Matrix::zeros(DType::UI32, {0, 0}));
  std::ranges::transform(call.sources, sources.begin(),
                         [](const Tile* tile) { return readBits(*tile); });
  Lanes stream;
  for (std::int64_t row = 0; row < call.dst->valid.rows; ++row) {
    for (const Matrix& source : sources) {
      const auto start = source.as<std::int64_t>().begin() + row * source.extent.cols;
      stream.insert(stream.end(), start, start + source.extent.cols);
    }
  }
  return stream;
}

void writeBits(const Tile& tile, Extent extent, Lanes lanes) {
  write(tile.grid().asBits(), {tile.grid().asBits().dtype, extent, std::move(lanes)});
}

void checkTranspose(const Call& call, Checker& checker) {
  const Tile& src = call.src();
  checker.require(src.elementBytes() == call.dst->elementBytes(),
                  "the tiles differ in element size");
  checker.require(isOuterRowMajor(src.type.layout), "the source is not row-major");
  const std::int64_t unit = src.elementBytes() == 1 ? 32 : 16;
  if (checker.onA5() || call.scratch == nullptr || call.dst->cols() % unit != 0 ||
      src.rowBytes() > 255 * kBlockBytes)
    return;
  checker.require(call.scratch->sizeBytes() >=
                      src.valid.cols * spec::roundUp(src.valid.rows, unit) * src.elementBytes(),
                  "scratch is too small");
}

void transpose(const Call& call) {
  write(call.dst->grid().asBits().transposed(), readBits(call.src()));
}

void checkConcatenation(const Call& call, Checker& checker) {
  requireVecTiles(call, checker);
  requireSameType(call, checker);
  requireRowMajor(call, checker);
  for (const Tile* source : call.sources)
    checker.require(source->valid.rows == call.dst->valid.rows, "the tiles differ in valid rows");
  const std::int64_t cols = call.src(0).valid.cols + call.src(1).valid.cols;
  checker.require(checker.onA5() ? cols == call.dst->valid.cols : cols <= call.dst->cols(),
                  "the destination does not take the columns of both sources");
}

void concatenate(const Call& call) {
  writeBits(*call.dst, {call.dst->valid.rows, call.src(0).valid.cols + call.src(1).valid.cols},
            joinedRows(call));
}

void checkInterleaving(const Call& call, Checker& checker) {
  const Tile& dst = *call.dst;
  requireSameType(call, checker);
  requireRowMajor(call, checker);
  checker.require(call.found->type.dtype == dst.type.dtype && call.found->valid == dst.valid &&
                      isOuterRowMajor(call.found->type.layout),
                  "the destinations differ in type, valid region or order");
  const Extent source{dst.valid.rows, dst.valid.cols * (call.sources.size() == 1 ? 2 : 1)};
  for (const Tile* tile : call.sources)
    checker.require(tile->valid == source && source.cols % 2 == 0,
                    "a source's valid region is odd or does not match the destinations'");
}

void interleave(const Call& call) {
  const Matrix even = readBits(call.src(0));
  const Matrix odd = readBits(call.src(1));
  const std::int64_t cols = even.extent.cols;
  std::array<Lanes, 2> halves;
  for (std::int64_t at = 0; at < even.extent.rows * cols; ++at) {
    Lanes& half = halves[at % cols < cols / 2 ? 0 : 1];
    half.insert(half.end(), {even.as<std::int64_t>()[at], odd.as<std::int64_t>()[at]});
  }
  writeBits(*call.found, even.extent, halves[0]);
  writeBits(*call.dst, even.extent, halves[1]);
}

void deinterleave(const Call& call) {
  const Lanes stream = joinedRows(call);
  std::array<Lanes, 2> byParity;
  for (std::size_t at = 0; at < stream.size(); ++at) byParity[at % 2].push_back(stream[at]);
  writeBits(*call.found, call.dst->valid, byParity[0]);
  writeBits(*call.dst, call.dst->valid, byParity[1]);
}

constexpr auto kInstructions = std::to_array<Instruction>({
    {"ttrans", {kUpTo32Bits}, checkTranspose, transpose},
    {"tconcat", {kUpTo32Bits}, checkConcatenation, concatenate},
    {"tinterleave", {{}, kUpTo32Bits}, checkInterleaving, interleave},
    {"tdeinterleave", {{}, kUpTo32Bits}, checkInterleaving, deinterleave},
});

}  // namespace

Family shuffleFamily() { return kInstructions; }

}  // namespace tilecert::targets::host
