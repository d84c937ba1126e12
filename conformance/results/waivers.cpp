#include "conformance/results/waivers.hpp"

#include <algorithm>

#include "conformance/results/dates.hpp"
#include "spec/core/csv.hpp"
#include "spec/core/errors.hpp"
#include "spec/core/text.hpp"

namespace tilecert::conformance {
namespace {

using Headings = std::array<const char*, 3>;
constexpr Headings kPatternHeadings{"pattern", "case", "case_pattern"};
constexpr Headings kExpiryHeadings{"expires", "expiry", "expiry_date"};

const char* headingIn(const spec::CsvRow& row, const Headings& headings) {
  const auto* found =
      std::ranges::find_if(headings, [&](const char* one) { return !row.text(one).empty(); });
  return found == headings.end() ? headings.front() : *found;
}

Waiver readWaiver(const spec::CsvRow& row, const std::string& date) {
  Waiver waiver{.pattern = row.word(headingIn(row, kPatternHeadings)),
                .reason = row.text("reason"),
                .link = row.text("link"),
                .target = row.text("target")};
  if (waiver.pattern.empty()) row.reject("pattern", "expected a pattern such as a5/tadd/*f16*");
  if (waiver.reason.empty()) row.reject("reason", "a waiver needs a reason");
  const char* expiry = headingIn(row, kExpiryHeadings);
  if (row.text(expiry).empty()) return waiver;
  try {
    waiver.expires = readDate(row.text(expiry));
  } catch (const std::invalid_argument& error) {
    row.reject(expiry, error.what());
  }
  waiver.expired = waiver.expires < date;
  return waiver;
}

/// A pattern may leave out the profile, and may stop at any slash.
bool fitsName(const std::string& pattern, const std::string& name) {
  const std::string whole = spec::lowerCase(name);
  return std::ranges::any_of(
      std::array{whole, whole.substr(whole.find('/') + 1)}, [&](const std::string& text) {
        return spec::matchesGlob(pattern, text) ||
               spec::matchesGlob(pattern + (pattern.ends_with('/') ? "*" : "/*"), text);
      });
}

bool isFor(const Waiver& waiver, const Row& row) {
  return waiver.target.empty() || waiver.target == row.target ||
         spec::matchesGlob(spec::lowerCase(waiver.target), spec::lowerCase(row.target));
}

bool covers(const Waiver& waiver, const Row& row, const Failure& failure) {
  return isFor(waiver, row) &&
         (fitsName(waiver.pattern, failure.caseName) ||
          (!failure.rule.empty() && fitsName(waiver.pattern, row.profile + "/" + failure.rule)));
}

bool covers(const Waiver& waiver, const Row& row, const Cell& cell) {
  return cell.legal[Verdict::Blocked] > 0 && isFor(waiver, row) &&
         fitsName(waiver.pattern, row.profile + "/" + row.instruction + "/blocked/" + cell.dtype);
}

}  // namespace

std::vector<Waiver> parseWaivers(std::string_view text, std::string_view file,
                                 const std::string& date) {
  std::vector<std::string> optional{"target"};
  for (const Headings& headings : {kPatternHeadings, kExpiryHeadings})
    optional.insert(optional.end(), headings.begin(), headings.end());
  const std::string lower = spec::lowerCase(text);
  if (lower.find("reason") == std::string::npos || lower.find("link") == std::string::npos)
    throw spec::InputError(file, "expected a header with the columns pattern, reason, link");
  std::vector<Waiver> waivers;
  for (const spec::CsvRow& row : spec::parseCsv(text, file, {"reason", "link"}, optional))
    waivers.push_back(readWaiver(row, date));
  return waivers;
}

void applyWaivers(Results& results, std::vector<Waiver> waivers) {
  results.waivers = std::move(waivers);
  for (Row& row : results.rows) {
    const auto firstOver = [&](const auto& thing) {
      const auto found = std::ranges::find_if(results.waivers, [&](const Waiver& waiver) {
        return !waiver.expired && covers(waiver, row, thing);
      });
      return found == results.waivers.end() ? Waiver{} : *found;
    };
    for (Failure& failure : row.failures) failure.waiver = firstOver(failure);
    for (Cell& cell : row.cells) cell.blockWaivedBy = firstOver(cell).pattern;
  }
}

std::int64_t matchesOf(const Waiver& waiver, const Results& results) {
  std::int64_t matches = 0;
  for (const Row& row : results.rows) {
    const auto isCovered = [&](const auto& thing) { return covers(waiver, row, thing); };
    matches += std::ranges::count_if(row.failures, isCovered) +
               std::ranges::count_if(row.cells, isCovered);
  }
  return matches;
}

std::string whyIdle(const Waiver& waiver, const Results& results) {
  if (waiver.expired) return "expired on " + waiver.expires;
  return results.shard.count == 1 && matchesOf(waiver, results) == 0 ? "matches nothing" : "";
}

}  // namespace tilecert::conformance
