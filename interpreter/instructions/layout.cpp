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
  Matrix dst = Matrix::filled(type.dtype, type.capacity, padBits(type.pad, type.dtype));
  dst.paste(step.read("src"), 0);
  step.write("dst", {std::move(dst)});
}

void ttrans(Step& step) {
  Matrix dst = transposed(step.read("src"));
  dst.dtype = step.dtype("dst");
  step.write("dst", {std::move(dst)});
}

void tconcat(Step& step) { step.write("dst", {sideBySide(step.read("src0"), step.read("src1"))}); }

/// Element (i, j) of destination `half` is that of the sources' row i at `column(half, j)`.
template <class Column>
void dealOut(Step& step, const Column& column) {
  const Matrix rows =
      step.call().has("src") ? step.read("src") : sideBySide(step.read("src0"), step.read("src1"));
  for (const std::int64_t half : {0, 1}) {
    const auto pick = [&](std::int64_t i, std::int64_t j) {
      return rows.index(i, column(half, j));
    };
    step.write(half == 0 ? "dst0" : "dst1", {gathered(rows, step.valid("dst0"), pick)});
  }
}

void tinterleave(Step& step) {
  const std::int64_t cols = step.valid("dst0").cols;
  dealOut(step,
          [&](std::int64_t half, std::int64_t j) { return j % 2 * cols + (half * cols + j) / 2; });
}

void tdeinterleave(Step& step) {
  dealOut(step, [](std::int64_t half, std::int64_t j) { return 2 * j + half; });
}

}  // namespace

std::vector<Definition> layoutInstructions() {
  return {{"tmov", tmov},
          {"tfillpad", tfillpad},
          {"tfillpad_inplace", tfillpad},
          {"tfillpad_expand", tfillpad},
          {"ttrans", ttrans},
          {"tconcat", tconcat},
          {"tinterleave", tinterleave},
          {"tdeinterleave", tdeinterleave}};
}

}  // namespace tilecert::interpreter
