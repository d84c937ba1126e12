#include "interpreter/drivers/map.hpp"
#include "interpreter/instructions/families.hpp"
#include "interpreter/instructions/formulas.hpp"
#include "interpreter/instructions/transfer.hpp"

namespace tilecert::interpreter {
namespace {

void tload(Step& step) {
  Matrix values = step.load("src");
  values.dtype = step.dtype("dst");
  step.write("dst", {std::move(values)});
}

void tprefetch(Step& step) {
  step.checkBounds("src");
  // Even as a hint it leaves the data under the undefined bits, so a report can say if they
  // arrived.
  const auto& src = std::get<spec::View>(step.call().operand("src"));
  if (src.extent() == step.valid("dst") && src.dtype == step.dtype("dst")) tload(step);
  if (!step.profile().prefetchLoads) step.invalidate("dst", Reason::Hint);
}

void tstore(Step& step) {
  const DType type = step.dtype("dst");
  Result stored = readForTransfer(step, step.valid("src"), type);
  if (step.call().mode("atomicType") == "atomic_add") {
    stored = combine(step, kAdd, {step.load("dst"), std::move(stored.values)}, type);
  }
  step.store("dst", std::move(stored));
}

}  // namespace

std::vector<Definition> memoryInstructions() {
  return {{"tload", tload}, {"tprefetch", tprefetch}, {"tstore", tstore}};
}

}  // namespace tilecert::interpreter
