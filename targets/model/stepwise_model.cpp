#include "targets/model/stepwise_model.hpp"

#include <fmt/format.h>

namespace tilecert::targets::model {

void StepwiseModel::execute(const lowering::Trace& trace, Memories memories) {
  admit(trace);
  const std::vector<const lowering::Step*> underTest = trace.stepsUnderTest();
  auto next = underTest.begin();
  Figures ofThisRun;
  for (const lowering::Step& step : trace.steps) {
    const bool isUnderTest = next != underTest.end() && *next == &step;
    if (isUnderTest) ++next;
    runStep(trace, step, memories, isUnderTest ? &ofThisRun : nullptr);
  }
  for (const auto& [name, count] : ofThisRun) figures_[name] += count;
}

std::string legendOf(const lowering::Trace& trace) {
  std::string text;
  for (std::size_t index = 0; index < trace.memories.size(); ++index) {
    const lowering::Memory& memory = trace.memories[index];
    text += memory.location ? fmt::format("// m{}: {} bytes of {}\n", index, memory.sizeBytes,
                                          nameOf(*memory.location))
                            : fmt::format("// m{}: %{}, in global memory\n", index, memory.name);
  }
  return text;
}

std::string headingOf(const lowering::Step& step) {
  return fmt::format("\n// line {}: {}\n", step.position.line, step.call.mnemonic());
}

}  // namespace tilecert::targets::model
