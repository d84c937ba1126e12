#include "conformance/run/causes.hpp"

#include <fmt/core.h>

#include "conformance/cases/name.hpp"
#include "conformance/run/shrink.hpp"

namespace tilecert::conformance {
namespace {

Case caseOf(const Case& model, std::string_view mnemonic, std::vector<CaseOperand> operands) {
  const spec::Instruction& subject = model.tables->instruction(mnemonic);
  return {.tables = model.tables,
          .profile = model.profile,
          .subject = &subject,
          .form = subject.forms.front(),
          .operands = std::move(operands),
          .guarded = model.guarded,
          .flavour = model.flavour,
          .seed = model.seed};
}

/// Cases that do what a case's helpers do, without its subject.
std::vector<Case> helperCases(const Case& tuple) {
  if (tuple.is("tload") || tuple.is("tstore")) return {};
  if (tuple.form->instruction != tuple.subject) return {caseOf(tuple, "tload", tuple.operands)};
  if (tuple.subject->family == "matrix" && !tuple.is("tmatmul")) {
    const std::size_t a = tuple.form->slotNamed("a").value_or(0);
    return {caseOf(tuple, "tmatmul",
                   {{tuple.tile(a)}, {tuple.tile(a + 1)}, {tuple.operands.back().value}})};
  }
  std::vector<Case> helpers;
  for (const CaseOperand& operand : tuple.operands) {
    const spec::Tile* tile = operand.tile();
    if (tile == nullptr || tile->type.location != spec::Location::Vec ||
        tile->type.layout == spec::Layout::ZN)
      continue;
    const spec::View view = imageOf(tile->type, tile->valid);
    helpers.push_back(
        caseOf(tuple, "tstore",
               {{*tile}, {.value = view, .rank = view.layout == spec::Layout::NZ ? 5U : 2U}}));
  }
  return helpers;
}

/// A compare and a select can only be seen through each other. If the case passes with the other
/// partner, its own partner is at fault.
std::optional<Case> withOtherPartner(Case tuple) {
  if (std::ranges::count(tuple.form->slots, spec::Role::Mask, &spec::Slot::role) == 0)
    return std::nullopt;
  tuple.scalarPartner = !tuple.scalarPartner;
  return tuple;
}

/// Holding every group's data at once could take gigabytes.
void runInBatches(Examiner& examiner, std::vector<Group>& groups) {
  constexpr std::size_t kBatch = 64;
  for (std::size_t first = 0; first < groups.size(); first += kBatch) {
    const std::span<Group> batch =
        std::span(groups).subspan(first, std::min(kBatch, groups.size() - first));
    examiner.run(batch);
    for (Group& group : batch) {
      for (Trial& trial : group.trials) trial = {trial.index, trial.judgement};
    }
  }
}

std::string blockerOf(Examiner& examiner, const Case& tuple) {
  std::vector<Group> groups;
  for (const Case& helper : helperCases(tuple)) groups.push_back({{helper}});
  if (const std::optional<Case> other = withOtherPartner(tuple)) groups.push_back({{*other}});
  examiner.run(groups);
  for (const Group& group : groups) {
    if (group.trials.empty()) continue;
    const Case& helper = group.cases.front();
    const Verdict verdict = group.trials.front().judgement.verdict;
    if (helper.subject != tuple.subject && isFailure(verdict))
      return fmt::format("{} fails by itself: {}", helper.subject->mnemonic, nameOf(helper));
    if (helper.subject == tuple.subject && verdict == Verdict::Pass) {
      return fmt::format("it fails only beside {}{}: {}",
                         tuple.form->slots.back().role == spec::Role::Mask ? "tsel" : "tcmp",
                         tuple.scalarPartner ? "s" : "", nameOf(tuple));
    }
  }
  return {};
}

}  // namespace

std::vector<Cause> findCauses(Examiner& examiner, std::vector<Symptom> symptoms) {
  std::vector<Cause> causes;
  while (!symptoms.empty()) {
    const Verdict verdict = symptoms.front().verdict;
    Cause cause{shrink(examiner, symptoms.front().example, verdict), {symptoms.front()}};
    cause.blocker = blockerOf(examiner, realise(cause.smallest));
    symptoms.erase(symptoms.begin());
    std::vector<Group> groups;
    for (const Symptom& other : symptoms) {
      Draft transplant = cause.smallest;
      transplant.stratum = other.example.stratum;
      const bool comparable = other.verdict == verdict && verdict != Verdict::Timeout &&
                              violationsOf(realise(transplant)).empty();
      groups.push_back(comparable ? withSeeds(transplant, verdict) : Group{});
    }
    runInBatches(examiner, groups);
    std::vector<Symptom> left;
    for (std::size_t index = 0; index < symptoms.size(); ++index) {
      const bool hangsToo = verdict == Verdict::Timeout && symptoms[index].verdict == verdict;
      (hangsToo || firstWith(groups[index], verdict) != nullptr ? cause.symptoms : left)
          .push_back(symptoms[index]);
    }
    symptoms = std::move(left);
    causes.push_back(std::move(cause));
  }
  return causes;
}

}  // namespace tilecert::conformance
