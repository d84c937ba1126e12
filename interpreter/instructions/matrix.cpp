#include "interpreter/drivers/map.hpp"
#include "interpreter/drivers/multiply.hpp"
#include "interpreter/instructions/families.hpp"

namespace tilecert::interpreter {
namespace {

/// M and K come from the left operand, and N from the right.
Extent domainOf(const Step& step) { return {step.valid("a").rows, step.valid("b").cols}; }

void multiplyOnto(Step& step, Matrix start) {
  Matrix b = step.read("b", {step.valid("a").cols, step.valid("b").cols});
  step.write("dst", multiplyOnto(step, std::move(start), step.read("a"), std::move(b)));
}

void tmatmul(Step& step) { multiplyOnto(step, Matrix(step.dtype("dst"), domainOf(step))); }

void tmatmulAcc(Step& step) {
  multiplyOnto(step, step.read(step.call().has("acc") ? "acc" : "dst", domainOf(step)));
}

void tmatmulBias(Step& step) {
  const Extent domain = domainOf(step);
  multiplyOnto(step, repeated(step, "bias", {1, domain.cols}, domain));
}

}  // namespace

std::vector<Definition> matrixInstructions() {
  return {{"tmatmul", tmatmul}, {"tmatmul_acc", tmatmulAcc}, {"tmatmul_bias", tmatmulBias}};
}

}  // namespace tilecert::interpreter
