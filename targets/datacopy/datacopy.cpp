#include "targets/datacopy/datacopy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "targets/datacopy/steps.hpp"
#include "targets/pisa/kernels.hpp"
#include "targets/worker/backend.hpp"

namespace tilecert::targets::datacopy {
namespace {

using lowering::Step;
using lowering::Trace;

bool isCase(const Trace& trace) {
  return spec::Tables::builtIn().findInstruction(trace.functionName) != nullptr;
}

bool feedsTheCube(const Trace& trace, const Step& step) {
  const auto location = trace.memories[step.nests.back().outputs[0].memory].location;
  return location == spec::Location::Left || location == spec::Location::Right;
}

/// Some tiles can be seen only through a product with the identity. A case's steps for that run on
/// the PISA model, and nothing is credited for them.
class DataCopyTarget final : public model::StepwiseModel {
  void admit(const Trace& trace) override {
    if (!isCase(trace)) return;
    if (!isMovement(trace.functionName)) {
      throw Unsupported(
          fmt::format("{} is not a load, a store, a prefetch or a move", trace.functionName));
    }
    const std::vector<const Step*> steps = trace.stepsUnderTest();
    if (!steps.empty() &&
        std::ranges::all_of(steps, [&](const Step* step) { return feedsTheCube(trace, *step); }))
      descriptorsOf(trace, *steps.front());
  }

  void runStep(const Trace& trace, const Step& step, model::Memories memories,
               model::Figures* figures) override {
    if (figures == nullptr || (isCase(trace) && feedsTheCube(trace, step))) {
      for (const lowering::Nest& nest : step.nests) standIn_.run(nest, memories);
      return;
    }
    const std::vector<Descriptor> descriptors = descriptorsOf(trace, step);
    for (const Descriptor& descriptor : descriptors) datacopy::execute(descriptor, memories);
    (*figures)["descriptors"] += std::ssize(descriptors);
    (*figures)["descriptors, row by row"] += rowByRowCountOf(step);
  }

  std::string textOf(const Trace& trace) override {
    std::string text = model::legendOf(trace);
    std::size_t count = 0;
    std::int64_t rowByRow = 0;
    for (const Step& step : trace.steps) {
      text += model::headingOf(step);
      try {
        const std::vector<Descriptor> descriptors = descriptorsOf(trace, step);
        for (const Descriptor& descriptor : descriptors) text += spell(descriptor) + "\n";
        count += descriptors.size();
        rowByRow += rowByRowCountOf(step);
      } catch (const Unsupported& why) {
        text += fmt::format("// no descriptors: {}\n", why.what());
      }
    }
    return text + fmt::format("\n// descriptors: {}; row by row: {}\n", count, rowByRow);
  }

  pisa::Kernels standIn_;
};

}  // namespace

Description describeDataCopy() {
  return model::describeModel<DataCopyTarget>(
      "datacopy",
      "Ascend C copy descriptors on tilecert's model of them, not on hardware; the pitch of padded "
      "bursts and the paths of L1 are inferred");
}

}  // namespace tilecert::targets::datacopy
