// Tiles made from a number alone.
#include <algorithm>

#include "targets/host/instruction.hpp"
#include "targets/host/matrix.hpp"

namespace tilecert::targets::host {
namespace {

void checkSequence(const Call& call, Checker& checker) {
  checker.require(call.dst->rows() == 1, "the destination has more than one row");
  if (call.scratch == nullptr || checker.onA5()) return;
  checker.require(call.scratch->elementBytes() == 4 &&
                      call.scratch->sizeBytes() >= (call.dst->elementBytes() == 4 ? 768 : 1792),
                  "scratch is too small, or not of a 4-byte type");
}

void sequence(const Call& call) {
  Matrix row = Matrix::zeros(call.dst->type.dtype, {1, call.dst->valid.cols});
  auto next = static_cast<std::uint32_t>(call.scalar->integer);
  for (std::int64_t& lane : row.as<std::int64_t>()) lane = call.descending ? next-- : next++;
  write(call.dst->grid(), row);
}

void checkTriangle(const Call& call, Checker& checker) {
  checker.require(!isFloat(call.diagonal->dtype), "the diagonal is no integer");
  if (checker.onA2A3()) requireRowMajor(call, checker);
}

void triangle(const Call& call) {
  const auto [rows, cols] = call.dst->valid;
  const std::int64_t diagonal = std::clamp(call.diagonal->integer, -rows - 1, cols + 1);
  Matrix mask = Matrix::zeros(call.dst->type.dtype, call.dst->valid);
  std::visit(
      [&](auto& lanes) {
        const std::int64_t width = mask.extent.cols;
        for (std::int64_t row = 0; row < mask.extent.rows; ++row) {
          const std::int64_t edge =
              std::clamp<std::int64_t>(row + diagonal + (call.upper ? 0 : 1), 0, width);
          const auto start = lanes.begin() + row * width;
          std::fill(start + (call.upper ? edge : 0), start + (call.upper ? width : edge), 1);
        }
      },
      mask.lanes);
  write(call.dst->grid(), mask);
}

constexpr auto kInstructions = std::to_array<Instruction>({
    {"tci", {kInts16To32}, checkSequence, sequence},
    {"ttri", {kIeeeFloats | kInts16To32, kAnyType}, checkTriangle, triangle},
});

}  // namespace

Family patternFamily() { return kInstructions; }

}  // namespace tilecert::targets::host
