#include "targets/cxx/cxx_target.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "spec/core/text.hpp"
#include "targets/assembler/assembler.hpp"
#include "targets/cxx/kernel_writer.hpp"
#include "targets/cxx/probe.hpp"
#include "targets/cxx/repro.hpp"
#include "targets/worker/worker_client.hpp"

namespace tilecert::targets {
namespace {

using cxx::Unit;

/// Builds and runs kernels for one profile.
class Runner {
 public:
  Runner(const Description& description, const spec::Profile& profile)
      : description_(description),
        profile_(profile),
        toolchain_(description, profile),
        builder_(toolchain_),
        probe_(description, [this](auto units, const auto& data) { return run(units, data); }) {}

  [[nodiscard]] const cxx::Probe& probe() const { return probe_; }

  std::vector<std::vector<Outcome>> run(std::span<const Unit> units,
                                        const std::vector<std::span<const DataSet>>& data) {
    const std::vector<cxx::Placement> placements = builder_.build(units);
    // Units of one object run together, so that it is linked and launched once.
    std::vector<std::size_t> order(units.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](std::size_t index) { return placements[index].object; });
    std::vector<std::vector<Outcome>> outcomes(units.size());
    std::optional<WorkerClient> client;
    std::filesystem::path running;
    for (const std::size_t index : order) {
      const cxx::Placement& placement = placements[index];
      if (placement.object.empty() || (units[index].illegal && !description_.runIllegal)) {
        const Outcome notRun{Status::NotRun, "it compiled, and run_illegal is off"};
        outcomes[index].assign(data[index].size(),
                               placement.object.empty() ? placement.failure : notRun);
        continue;
      }
      if (!client || running != placement.object) {
        client.reset();
        running = placement.object;
        client.emplace(description_, toolchain_.launch(builder_.executableOf(running)));
      }
      outcomes[index] = client->run(profile_.name, std::to_string(placement.number), data[index]);
    }
    return outcomes;
  }

 private:
  const Description& description_;
  const spec::Profile& profile_;
  cxx::Toolchain toolchain_;
  cxx::BatchBuilder builder_;
  cxx::Probe probe_;
};

class CxxTarget final : public Target {
 public:
  explicit CxxTarget(Description description) : description_(std::move(description)) {}

  std::vector<std::vector<Outcome>> run(std::span<const Job> jobs) override {
    if (jobs.empty()) return {};
    const spec::Profile& profile = *jobs.front().profile;
    Runner& runner = runners_.try_emplace(&profile, description_, profile).first->second;
    std::vector<std::vector<Outcome>> outcomes(jobs.size());
    std::vector<Unit> units;
    std::vector<std::span<const DataSet>> data;
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      const Job& job = jobs[index];
      const std::optional<Outcome> objection =
          runner.probe().objectionTo(job.program.functions.front());
      std::variant<Unit, Outcome> unit = objection ? *objection : unitOf(job);
      if (const auto* outcome = std::get_if<Outcome>(&unit)) {
        outcomes[index].assign(job.dataSets.size(), *outcome);
      } else {
        units.push_back(std::get<Unit>(std::move(unit)));
        data.emplace_back(job.dataSets);
      }
    }
    std::vector<std::vector<Outcome>> ran = runner.run(units, data);
    auto next = ran.begin();
    for (std::vector<Outcome>& slot : outcomes) {
      if (slot.empty()) slot = std::move(*next++);
    }
    return outcomes;
  }

  std::string emit(const spec::Module& program, const spec::Profile& profile) override {
    if (description_.translate.empty())
      return std::string(cxx::kKernelPreamble) + cxx::writeKernels(program, profile);
    const Assembler::Assembled translated = translator(profile).assemble(program);
    if (translated.outcome.status != Status::Taken)
      throw spec::InputError(description_.source,
                             "the translator failed: " + translated.outcome.message);
    return translated.output;
  }

  std::string repro(const spec::Module& program, const spec::Profile& profile, const DataSet& data,
                    const std::optional<Mismatch>& mismatch) override {
    const spec::Function& function = program.functions.front();
    if (!description_.translate.empty() &&
        translator(profile).assemble(program).outcome.status != Status::Taken)
      return {};
    return emit(program, profile) +
           cxx::writeReproMain(description_, function, function.name, data, mismatch);
  }

 private:
  const Assembler& translator(const spec::Profile& profile) {
    return translators_.try_emplace(&profile, description_, description_.translate, profile)
        .first->second;
  }

  std::variant<Unit, Outcome> unitOf(const Job& job) {
    const spec::Function& function = job.program.functions.front();
    Unit unit{{}, function.name, {}, job.illegal};
    for (const spec::ValueId argument : function.body.arguments)
      unit.parameters.push_back(function.typeOf(argument));
    if (description_.translate.empty()) {
      unit.code = cxx::writeKernels(job.program, *job.profile);
      return unit;
    }
    const Assembler::Assembled translated = translator(*job.profile).assemble(job.program);
    if (translated.outcome.status != Status::Taken) return translated.outcome;
    // In a batch each kernel has a namespace of its own, which C linkage would defeat.
    unit.code = spec::replaced(translated.output, "extern \"C\"", "extern \"C++\"");
    return unit;
  }

  Description description_;
  std::map<const spec::Profile*, Runner> runners_;
  std::map<const spec::Profile*, Assembler> translators_;
};

}  // namespace

std::unique_ptr<Target> makeCxxTarget(const Description& description) {
  return std::make_unique<CxxTarget>(description);
}

}  // namespace tilecert::targets
