#include "targets/assembler/assembler.hpp"

#include <fmt/format.h>

#include "spec/assembly/printer.hpp"
#include "spec/core/text.hpp"
#include "spec/program/verifier.hpp"

namespace tilecert::targets {
namespace {

class AssemblerTarget final : public Target {
 public:
  explicit AssemblerTarget(Description description) : description_(std::move(description)) {}

  std::vector<std::vector<Outcome>> run(std::span<const Job> jobs) override {
    std::vector<std::vector<Outcome>> outcomes;
    for (const Job& job : jobs) {
      const Assembler& assembler =
          assemblers_.try_emplace(job.profile, description_, description_.command, *job.profile)
              .first->second;
      Outcome outcome = assembler.assemble(job.program).outcome;
      if (job.illegal && outcome.status == Status::Taken &&
          verify(job.program, *job.profile).empty()) {
        outcome = {Status::NotRun, "only a run could show the broken rule"};
      }
      outcomes.emplace_back(job.dataSets.size(), outcome);
    }
    return outcomes;
  }

  std::string emit(const spec::Module& program, const spec::Profile& /*profile*/) override {
    return print(program);
  }

 private:
  Description description_;
  std::map<const spec::Profile*, Assembler> assemblers_;
};

}  // namespace

Assembler::Assembler(const Description& description, Command command, const spec::Profile& profile)
    : description_(description) {
  if (!mentions(command, "{input}")) command.emplace_back("{input}");
  command_ = substituted(description.forProfile(command, profile),
                         {{"input", folder_ / "case.pto"}, {"output", folder_ / "case.out"}});
  spec::Module empty{{{"pto.target_arch", '"' + profile.name + '"'}}, {{"nothing"}}};
  empty.functions[0].body.operations.push_back({.kind = spec::OpKind::Return});
  if (const Outcome outcome = assemble(empty).outcome; outcome.status != Status::Taken) {
    throw spec::InputError(description.source, fmt::format("'{}' fails even on an empty kernel: {}",
                                                           command[0], outcome.message));
  }
}

Assembler::Assembled Assembler::assembleOnce() const {
  std::filesystem::remove(folder_ / "case.out");
  const Completed done = runCommand(command_, description_.directory, description_.timeout);
  if (done.succeeded()) {
    const bool wroteFile =
        description_.kind == Kind::Cxx && std::filesystem::exists(folder_ / "case.out");
    return {{Status::Taken}, wroteFile ? spec::readTextFile(folder_ / "case.out") : done.output};
  }
  // The scratch folder's name would make every report differ from the last.
  const std::string complaint = spec::replaced(done.complaint(), (folder_ / "").string(), "");
  if (done.timedOut) return {{Status::TimedOut, complaint}};
  // A wrapper script passes on its child's signal as a status past 128.
  if (done.exit.signal != 0 || done.exit.code > 128)
    return {{Status::Crashed, done.exit.describe()}};
  return {{Status::Refused, complaint}};
}

Assembler::Assembled Assembler::assemble(const spec::Module& program) const {
  spec::writeFile(folder_ / "case.pto", print(program));
  Assembled first = assembleOnce();
  if (first.outcome.status != Status::Refused) return first;
  const Outcome second = assembleOnce().outcome;
  if (second.status == Status::Refused && second.message == first.outcome.message) return first;
  return {{Status::Unstable, fmt::format("it said '{}', and for the same file then '{}'",
                                         first.outcome.message, second.message)}};
}

std::unique_ptr<Target> makeAssemblerTarget(const Description& description) {
  return std::make_unique<AssemblerTarget>(description);
}

}  // namespace tilecert::targets
