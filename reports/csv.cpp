#include "spec/core/csv.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reports/formats.hpp"
#include "reports/matrix.hpp"

namespace tilecert::reports {

std::string matrixCsv(const Results& results) {
  using std::to_string;
  std::string text = spec::csvLine(
      {"target", "profile", "instruction", "dtype", "status", "legal_cases", "legal_failed",
       "illegal_cases", "illegal_accepted", "legality", "imprecise", "unsupported", "blocked",
       "worst_ulp", "family", "note", "waived", "flaky", "worst_input"});
  for (const Row& row : results.rows) {
    const TargetInfo& target = targetOf(results, row);
    std::vector<Cell> cells = row.cells;
    std::ranges::sort(cells, {}, &Cell::dtype);
    for (const Cell& cell : cells) {
      text += spec::csvLine(
          {printable(row.target), row.profile, row.instruction, cell.dtype,
           std::string(spec::nameOf(supportOf(cell, target))), to_string(cell.legal.judged()),
           to_string(legalFailures(cell, target)), to_string(cell.illegal.judged()),
           to_string(cell.illegal[Verdict::Accepted]), std::string(legalityOf(row, cell.illegal)),
           to_string(cell.legal[Verdict::Imprecise]), to_string(cell.legal[Verdict::Unsupported]),
           to_string(cell.legal[Verdict::Blocked]), fmt::format("{:g}", cell.worstUlp), row.family,
           printable(cell.note.empty() ? target.caveat : cell.note),
           isWaived(row, cell) ? "yes" : "no", isFlaky(row, cell) ? "yes" : "no",
           printable(cell.worstInput)});
    }
  }
  return text;
}

}  // namespace tilecert::reports
