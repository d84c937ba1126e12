// Matrix products, which differ only in what the sums start from.
#include "targets/host/instruction.hpp"
#include "targets/host/matrix.hpp"

namespace tilecert::targets::host {
namespace {

constexpr TypeSet kFactorTypes = kFloats | TypeSet{DType::I8};

void checkFactors(const Tile& a, const Tile& b, const Tile& dst, Checker& checker) {
  const DType factor = a.type.dtype;
  checker.require(kFactorTypes.has(factor) && b.type.dtype == factor &&
                      dst.type.dtype == (isFloat(factor) ? DType::F32 : DType::I32),
                  "the matrix unit does not take these types");
  checker.require(a.isIn(Location::Left) && b.isIn(Location::Right) && dst.isIn(Location::Acc),
                  "the operands are not Left, Right and Acc tiles");
  checker.require(a.rows() == dst.rows() && a.cols() == b.rows() && b.cols() == dst.cols(),
                  "the shapes do not make a product");
  for (const std::int64_t extent : {a.valid.rows, a.valid.cols, b.valid.cols})
    checker.require(extent >= 1 && extent <= 4095, "M, K or N is not from 1 to 4,095");
  checker.require(checker.onA2A3() || (a.type.layout == Layout::NZ && b.type.layout == Layout::ZN &&
                                       dst.type.layout == Layout::NZ),
                  "the layouts are not NZ, ZN and NZ");
}

void checkProduct(const Call& call, Checker& checker) {
  checkFactors(call.src(0), call.src(1), *call.dst, checker);
}

void checkProductWithBias(const Call& call, Checker& checker) {
  checkProduct(call, checker);
  const Tile& bias = call.src(2);
  checker.require(
      bias.isIn(Location::Bias) && bias.rows() == 1 && bias.type.dtype == call.dst->type.dtype,
      "the bias is not one row of the result's type in a Bias tile");
  checker.require(checker.onA2A3() || isOuterRowMajor(bias.type.layout),
                  "the bias is not row-major");
}

/// The accumulator to read comes before the factors, or else is the destination.
struct Accumulation {
  const Tile& start;
  const Tile& a;
  const Tile& b;
};

Accumulation accumulationOf(const Call& call) {
  if (call.sources.size() == 3) return {call.src(0), call.src(1), call.src(2)};
  return {*call.dst, call.src(0), call.src(1)};
}

void checkAccumulation(const Call& call, Checker& checker) {
  const auto [start, a, b] = accumulationOf(call);
  checkFactors(a, b, *call.dst, checker);
  checker.require(start.type.dtype == call.dst->type.dtype, "the accumulators differ in type");
}

Extent productExtent(const Tile& a, const Tile& b) { return {a.valid.rows, b.valid.cols}; }

/// Integer lanes cannot overflow: they get at most 4,095 products of bytes.
void addProduct(const Tile& dst, Matrix sums, const Tile& a, const Tile& b) {
  const Matrix left = read(a.grid(), a.valid);
  const Matrix right = read(b.grid(), {a.valid.cols, b.valid.cols});
  std::visit(
      [&]<class Lane>(std::vector<Lane>& lanes) {
        const auto [rows, depth] = left.extent;
        const std::int64_t cols = right.extent.cols;
        const std::vector<Lane>& leftLanes = left.as<Lane>();
        const std::vector<Lane>& rightLanes = right.as<Lane>();
        for (std::int64_t row = 0; row < rows; ++row) {
          for (std::int64_t k = 0; k < depth; ++k) {
            const Lane factor = leftLanes[row * depth + k];
            for (std::int64_t col = 0; col < cols; ++col)
              lanes[row * cols + col] += factor * rightLanes[k * cols + col];
          }
        }
      },
      sums.lanes);
  write(dst.grid(), sums);
}

void multiply(const Call& call) {
  const Extent extent = productExtent(call.src(0), call.src(1));
  addProduct(*call.dst, Matrix::zeros(call.dst->type.dtype, extent), call.src(0), call.src(1));
}

void multiplyOntoBias(const Call& call) {
  const Extent extent = productExtent(call.src(0), call.src(1));
  const Grid bias = call.src(2).grid().repeatingFirstRow(extent.rows);
  addProduct(*call.dst, read(bias, extent), call.src(0), call.src(1));
}

void accumulate(const Call& call) {
  const auto [start, a, b] = accumulationOf(call);
  addProduct(*call.dst, read(start.grid(), productExtent(a, b)), a, b);
}

// The first source is not always a factor, so the checks look at the types.
constexpr auto kInstructions = std::to_array<Instruction>({
    {"tmatmul", {kAnyType}, checkProduct, multiply},
    {"tmatmul_bias", {kAnyType}, checkProductWithBias, multiplyOntoBias},
    {"tmatmul_acc", {kAnyType}, checkAccumulation, accumulate},
});

}  // namespace

Family matmulFamily() { return kInstructions; }

}  // namespace tilecert::targets::host
