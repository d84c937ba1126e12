#include <fmt/format.h>

#include "cli/commands.hpp"
#include "conformance/suite.hpp"
#include "reports/matrix.hpp"

namespace tilecert::cli {

Exit replay(const spec::Tables& tables, const std::string& caseName, const std::string& target) {
  using conformance::Verdict;
  const targets::Description description = targets::describeTarget(target, tables);
  const conformance::Failure trial = conformance::replay(tables, caseName, description);
  fmt::print("{}\n{}\n", trial.program, trial.values);
  if (!trial.rule.empty())
    fmt::print("The case breaks {}, so the target should refuse it.\n", trial.rule);
  fmt::print("{}{}{}\n", spec::nameOf(trial.verdict), trial.message.empty() ? "" : ": ",
             reports::printable(trial.message));
  if (trial.verdict == Verdict::Pass) return Exit::AllWell;
  if (!isFailure(trial.verdict)) return Exit::CouldNot;
  const bool isClaimed = trial.rule.empty()
                             ? trial.verdict != Verdict::Imprecise || description.claimsAccuracy
                             : description.checksOperands;
  return isClaimed ? Exit::Finding : Exit::AllWell;
}

}  // namespace tilecert::cli
