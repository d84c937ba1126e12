#include "interpreter/drivers/kernel.hpp"
#include "interpreter/instructions/families.hpp"
#include "interpreter/instructions/transfer.hpp"

namespace tilecert::interpreter {
namespace {

std::uint64_t padBits(spec::Pad pad, DType type) {
  if (pad != spec::Pad::Max && pad != spec::Pad::Min) return 0;
  if (isFloat(type)) return bitsOfReal(type, pad == spec::Pad::Max ? INFINITY : -INFINITY);
  return static_cast<std::uint64_t>(pad == spec::Pad::Max ? rangeOf(type).highest
                                                          : rangeOf(type).lowest);
}

void tmov(Step& step) {
  step.write("dst", readForTransfer(step, step.valid("dst"), step.dtype("dst")));
}

void tfillpad(Step& step) {
  const spec::TileType& type = step.call().tile("dst").type;
  const Matrix src = step.read("src");
  Matrix dst = Matrix::filled(type.dtype, type.capacity, padBits(type.pad, type.dtype));
  for (std::int64_t i = 0; i < src.extent.rows; ++i) {
    for (std::int64_t j = 0; j < src.extent.cols; ++j)
      dst.copy(dst.index(i, j), src, src.index(i, j));
  }
  step.write("dst", {std::move(dst)});
}

}  // namespace

std::vector<Definition> layoutInstructions() { return {{"tmov", tmov}, {"tfillpad", tfillpad}}; }

}  // namespace tilecert::interpreter
