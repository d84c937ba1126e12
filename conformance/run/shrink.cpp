#include "conformance/run/shrink.hpp"

#include <set>

#include "conformance/cases/name.hpp"
#include "conformance/generate/draw.hpp"

namespace tilecert::conformance {
namespace {

class Shrinker {
 public:
  Shrinker(Examiner& examiner, const Draft& failing, Verdict verdict)
      : examiner_(examiner),
        best_(failing),
        verdict_(verdict),
        // Every try of a case that hangs costs the whole time limit.
        triesLeft_(verdict == Verdict::Timeout ? 4 : 400),
        tried_{nameOf(realise(failing))} {}

  Draft run() {
    // Most faults show on the plainest case of all, and one try saves a hundred.
    Draft plainest{.stratum = best_.stratum,
                   .staticOperands = ~0U,
                   .flavour = best_.flavour,
                   .seed = best_.seed};
    attempt([&](Draft& it) { it = plainest; });
    do {
      improved_ = false;
      simplifyChoices();
      shrinkExtents();
      shrinkWindow();
    } while (improved_);
    attempt([](Draft& it) { it.staticOperands = ~0U; });
    for (const Flavour flavour : {Flavour::Exact, Flavour::Plain}) {
      if (flavour < best_.flavour) attempt([&](Draft& it) { it.flavour = flavour; });
    }
    return best_;
  }

 private:
  bool attempt(const std::function<void(Draft&)>& edit) {
    Draft draft = best_;
    edit(draft);
    const Case tuple = realise(draft);
    if (nameOf(tuple) == nameOf(realise(best_))) {
      best_ = draft;
      return false;
    }
    if (triesLeft_ == 0 || !tried_.insert(nameOf(tuple)).second || !violationsOf(tuple).empty())
      return false;
    --triesLeft_;
    Group group = withSeeds(draft, verdict_);
    examiner_.run({&group, 1});
    const Case* failing = firstWith(group, verdict_);
    if (failing == nullptr) return false;
    best_ = draft;
    best_.seed = failing->seed;
    return improved_ = true;
  }

  void lower(std::int64_t value, std::int64_t target,
             const std::function<void(Draft&, std::int64_t)>& set) {
    for (const std::int64_t smaller : towards(value, target)) {
      if (attempt([&](Draft& it) { set(it, smaller); })) return;
    }
  }

  void simplifyChoices() {
    for (bool Draft::* flag :
         {&Draft::guarded, &Draft::atTop, &Draft::scalarPartner, &Draft::fiveDimensions}) {
      attempt([&](Draft& it) { it.*flag = false; });
    }
    attempt([](Draft& it) { it.alias.reset(); });
    attempt([](Draft& it) { it.prefetchFactor = 1; });
    for (std::size_t mode = 0; mode < best_.stratum.modes.size(); ++mode)
      attempt([&](Draft& it) { it.stratum.modes[mode].reset(); });
  }

  void shrinkExtents() {
    attempt([](Draft& it) { it.limit = it.domain; });
    for (std::size_t axis = 0; axis < best_.domain.size(); ++axis) {
      // Taking away whole blocks keeps the remainder, on which faults at a row's end depend.
      const std::int64_t block = spec::kBlockBytes / bytesOf(best_.stratum.firstType);
      lower((best_.domain[axis] - 1) / block, 0, [&](Draft& it, std::int64_t blocks) {
        const std::int64_t removed = ((it.domain[axis] - 1) / block - blocks) * block;
        it.limit[axis] -= removed;
        it.domain[axis] -= removed;
      });
      // The capacity follows the extent down, unless the fault needs the padding between them.
      lower(best_.domain[axis], 1, [&](Draft& it, std::int64_t extent) {
        it.limit[axis] -= it.domain[axis] - extent;
        it.domain[axis] = extent;
      });
      lower(best_.domain[axis], 1,
            [&](Draft& it, std::int64_t extent) { it.domain[axis] = extent; });
      lower(best_.limit[axis], best_.domain[axis],
            [&](Draft& it, std::int64_t extent) { it.limit[axis] = extent; });
    }
    for (std::size_t operand = 0; operand < best_.slack.size(); ++operand) {
      lower(best_.slack[operand].rows, 0,
            [&](Draft& it, std::int64_t rows) { it.slack[operand].rows = rows; });
      lower(best_.slack[operand].cols, 0,
            [&](Draft& it, std::int64_t cols) { it.slack[operand].cols = cols; });
    }
  }

  void shrinkWindow() {
    for (std::size_t level = 0; level < spec::kViewRank; ++level) {
      lower(best_.offsets[level], 0,
            [&](Draft& it, std::int64_t offset) { it.offsets[level] = offset; });
      lower(best_.gaps[level], 0, [&](Draft& it, std::int64_t gap) { it.gaps[level] = gap; });
    }
    for (std::size_t level = 0; level < best_.outerExtents.size(); ++level)
      attempt([&](Draft& it) { it.outerExtents[level] = 1; });
  }

  Examiner& examiner_;
  Draft best_;
  Verdict verdict_;
  int triesLeft_;
  std::set<std::string> tried_;
  bool improved_ = false;
};

}  // namespace

Group withSeeds(const Draft& draft, Verdict verdict) {
  constexpr std::int64_t kValuesWanted = 64;
  const bool dependsOnData = verdict == Verdict::Wrong || verdict == Verdict::Imprecise;
  const std::int64_t others =
      dependsOnData ? kValuesWanted / (draft.domain[0] * draft.domain[1]) + 1 : 0;
  Group group{std::vector(others + 1, realise(draft))};
  for (std::int64_t seed = 0; seed < others; ++seed)
    group.cases[seed].seed = static_cast<std::uint32_t>(seed);
  return group;
}

const Case* firstWith(const Group& group, Verdict verdict) {
  const auto found = std::ranges::find(group.trials, verdict,
                                       [](const Trial& trial) { return trial.judgement.verdict; });
  return found == group.trials.end() ? nullptr : &group.cases[found->index];
}

Draft shrink(Examiner& examiner, const Draft& failing, Verdict verdict) {
  return Shrinker(examiner, failing, verdict).run();
}

}  // namespace tilecert::conformance
