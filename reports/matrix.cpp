#include "reports/matrix.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace tilecert::reports {
namespace {

bool failsIn(const Failure& failure, const Cell& cell) {
  return failure.rule.empty() && failure.failsRun &&
         std::ranges::count(failure.dtypes, cell.dtype) > 0;
}

}  // namespace

std::string_view symbolOf(Mark mark) {
  return std::array{"✓", "◐", "✗", "–", "·", "?", "≈", "W", "!"}[static_cast<std::size_t>(mark)];
}

std::string_view meaningOf(Mark mark) {
  return std::array{"every case passed",
                    "all that ran passed, but some forms did not run",
                    "a legal case failed",
                    "outside what the target declares",
                    "not in this profile",
                    "no case ran: disputed in the manual, or blocked by a helper",
                    "past an accuracy bound that the target does not claim",
                    "failing, with a waiver",
                    "failing, but not on every try"}[static_cast<std::size_t>(mark)];
}

std::int64_t legalFailures(const Cell& cell, const TargetInfo& target) {
  return cell.legal.failed() - (target.claimsAccuracy ? 0 : cell.legal[Verdict::Imprecise]);
}

Support supportOf(const Cell& cell, const TargetInfo& target) {
  const conformance::Tally& legal = cell.legal;
  if (cell.standing == "illegal") return Support::Illegal;
  if (legalFailures(cell, target) > 0) return Support::Failing;
  const std::int64_t skipped = legal[Verdict::Blocked] + legal[Verdict::NotRun];
  if (legal.judged() > 0)
    return skipped + legal[Verdict::Unsupported] > 0 ? Support::Partial : Support::Supported;
  return skipped == 0 && legal[Verdict::Unsupported] > 0 ? Support::Unsupported : Support::NotRun;
}

Mark markOf(const Row& row, const Cell& cell, const TargetInfo& target) {
  const Support support = supportOf(cell, target);
  if (support != Support::Failing)
    return cell.legal[Verdict::Imprecise] > 0 ? Mark::Imprecise : static_cast<Mark>(support);
  if (isWaived(row, cell)) return Mark::Waived;
  const bool failsSteadily = std::ranges::any_of(row.failures, [&](const Failure& one) {
    return failsIn(one, cell) && !one.flaky && !one.isWaived();
  });
  return isFlaky(row, cell) && !failsSteadily ? Mark::Flaky : Mark::Failing;
}

bool isWaived(const Row& row, const Cell& cell) {
  bool waived = false;
  for (const Failure& failure : row.failures) {
    if (!failsIn(failure, cell)) continue;
    if (!failure.isWaived()) return false;
    waived = true;
  }
  return waived;
}

bool isFlaky(const Row& row, const Cell& cell) {
  return std::ranges::any_of(row.failures,
                             [&](const Failure& one) { return failsIn(one, cell) && one.flaky; });
}

std::string labelOf(const Failure& failure) {
  return fmt::format("{}{}{}", spec::nameOf(failure.verdict), failure.flaky ? ", flaky" : "",
                     failure.isWaived() ? ", waived" : "");
}

conformance::Tally illegalOf(const Row& row) {
  conformance::Tally illegal;
  for (const Cell& cell : row.cells) illegal += cell.illegal;
  return illegal;
}

std::string_view legalityOf(const Row& row, const conformance::Tally& illegal) {
  if (row.isOrdering()) return illegal.judged() == 0 ? "not-shown" : "shown";
  if (illegal.judged() == 0) return "not-run";
  return illegal.failed() > 0 ? "lax" : "enforced";
}

void Totals::add(const Row& row, const TargetInfo& target) {
  for (const Cell& cell : row.cells) {
    legal += cell.legal;
    if (row.isOrdering()) {
      racyShown += cell.illegal[Verdict::Pass];
      racy += cell.illegal[Verdict::Pass] + cell.illegal[Verdict::NotRun];
    } else {
      illegal += cell.illegal;
    }
    const auto support = static_cast<std::size_t>(supportOf(cell, target));
    ++cells[support];
    if (!row.isOrdering() && cell.legal.counts != conformance::Tally{}.counts) ++pairs[support];
    if (cell.blockWaivedBy.empty()) blockedOfTheRun += cell.legal[Verdict::Blocked];
  }
  programs += row.programs;
  elementsCompared += row.elementsCompared;
  disputes += std::ssize(row.disputes);
  hints += row.hints;
  hintsArrived += row.hintsArrived;
  failuresOfTheRun += std::ranges::count_if(row.failures, &Failure::counts);
  waivedFailures += std::ranges::count_if(row.failures, &Failure::isWaived);
  for (const auto& [name, count] : row.figures) figures[name] += count;
  coveragePoints += row.coveragePoints;
  coverageHit += row.coveragePoints - std::ssize(row.coverageMissed);
}

std::int64_t Totals::allPairs() const { return std::reduce(pairs.begin(), pairs.end()); }

std::vector<Grid> gridsOf(const Results& results) {
  std::vector<Grid> grids;
  for (const Row& row : results.rows) {
    if (grids.empty() || grids.back().target->name != row.target ||
        grids.back().profile != row.profile) {
      grids.push_back({&targetOf(results, row), row.profile});
    }
    grids.back().rows.push_back(&row);
    grids.back().totals.add(row, *grids.back().target);
  }
  for (Grid& grid : grids)
    std::ranges::sort(grid.rows, {},
                      [](const Row* row) { return std::tie(row->family, row->instruction); });
  return grids;
}

Totals totalsOf(const Results& results) {
  Totals totals;
  for (const Row& row : results.rows) totals.add(row, targetOf(results, row));
  return totals;
}

bool isClean(const Totals& totals) {
  return totals.judged() > 0 && totals.failuresOfTheRun == 0 && totals.blockedOfTheRun == 0;
}

bool isClean(const Results& results) {
  const Totals totals = totalsOf(results);
  return isClean(totals) ||
         (results.shard.count > 1 && totals.judged() == 0 && totals.blockedOfTheRun == 0);
}

std::string withCommas(std::int64_t count) {
  std::string text = std::to_string(count);
  for (std::int64_t at = std::ssize(text) - 3; at > (count < 0 ? 1 : 0); at -= 3)
    text.insert(at, 1, ',');
  return text;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", withCommas(count), noun, count == 1 ? "" : "s");
}

std::string percent(std::int64_t part, std::int64_t whole) {
  const std::int64_t perMille = whole == 0 ? 0 : 1000 * part / whole;
  return fmt::format("{:g}%", static_cast<double>(perMille) / 10);
}

std::string outOf(std::int64_t part, std::int64_t whole) {
  return withCommas(part) + " of " + withCommas(whole);
}

std::string spellFigures(const std::map<std::string, std::int64_t>& figures) {
  std::string text;
  for (const auto& [name, count] : figures)
    text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", printable(name), withCommas(count));
  return text;
}

std::string describeRun(const Results& results) {
  const auto [index, count] = results.shard;
  return fmt::format("tilecert {}, manual {}{}, {} tier, seed {}{}", results.toolVersion,
                     results.manualCommit,
                     results.overlay.empty() ? "" : " with the vendor's own tables", results.tier,
                     results.seed, count == 1 ? "" : fmt::format(", shard {} of {}", index, count));
}

std::string describe(const Totals& totals) {
  std::string cells;
  for (const Support support : {Support::Supported, Support::Partial, Support::Failing,
                                Support::Unsupported, Support::NotRun}) {
    const std::int64_t count = totals.cells[static_cast<std::size_t>(support)];
    if (count > 0 || support == Support::Supported)
      cells += fmt::format("{}{} {}", cells.empty() ? "" : ", ", count, spec::nameOf(support));
  }
  std::string ordering = totals.racy == 0 ? "" : "; ordering not shown";
  if (totals.racyShown > 0)
    ordering = fmt::format("; {} of {} missing flags showed", totals.racyShown, totals.racy);
  return fmt::format("{}; passed {} of {} legal cases, refused {} of {} illegal{}", cells,
                     withCommas(totals.legal[Verdict::Pass]), withCommas(totals.legal.judged()),
                     withCommas(totals.illegal[Verdict::Pass]), withCommas(totals.illegal.judged()),
                     ordering);
}

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return result;
}

}  // namespace tilecert::reports
