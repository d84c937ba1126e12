#include "conformance/run/refusals.hpp"

#include <fmt/format.h>

#include "spec/core/text.hpp"
#include "spec/program/verifier.hpp"

namespace tilecert::conformance {
namespace {

Judgement judgeRefusal(const Group& group, const Judgement& secondTry,
                       const targets::Description& target) {
  const Trial& trial = group.trials.front();
  const std::string& message = trial.judgement.message;
  if (target.runsOnTheInterpreter() && !target.translate.empty() && trial.outcome.died) {
    if (verify(group.harness.program, *group.cases.front().profile).empty())
      return {Verdict::NotRun, "only a run could show the broken rule"};
    return {Verdict::Accepted, "the translator took it, and only tilecert's own header refused it"};
  }
  // The second stands for the message of a command that gave none.
  if (spec::trimmed(message).empty() || message.starts_with("it exited with"))
    return {Verdict::Wrong, "it was refused without a message"};
  if (secondTry.verdict == Verdict::Pass && secondTry.message == message) return trial.judgement;
  return {Verdict::Wrong,
          fmt::format("it said '{}', and for the same case then '{}'", message, secondTry.message)};
}

}  // namespace

void judgeRefusals(Examiner& examiner, std::vector<Group>& illegal) {
  // All are run again, so that a compiler sees the same batches as before.
  std::vector<Group> again;
  again.reserve(illegal.size());
  for (const Group& group : illegal) again.push_back({group.cases, group.breaks});
  examiner.run(again);
  for (std::size_t index = 0; index < illegal.size(); ++index) {
    if (illegal[index].trials.empty() || again[index].trials.empty()) continue;
    Judgement& first = illegal[index].trials.front().judgement;
    if (first.verdict != Verdict::Pass) continue;
    first =
        judgeRefusal(illegal[index], again[index].trials.front().judgement, examiner.description());
  }
}

}  // namespace tilecert::conformance
