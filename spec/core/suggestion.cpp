#include "spec/core/suggestion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "spec/core/text.hpp"

namespace tilecert::spec {
namespace {

/// The fewest letters to add, drop, replace, or swap with a neighbour.
std::size_t slipsBetween(std::string_view from, std::string_view to) {
  std::vector<std::vector<std::size_t>> slips(from.size() + 1,
                                              std::vector<std::size_t>(to.size() + 1));
  std::iota(slips[0].begin(), slips[0].end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    slips[i][0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      slips[i][j] = std::min({slips[i - 1][j] + 1, slips[i][j - 1] + 1,
                              slips[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
        slips[i][j] = std::min(slips[i][j], slips[i - 2][j - 2] + 1);
    }
  }
  return slips.back().back();
}

}  // namespace

std::string didYouMean(std::string_view typed, std::vector<std::string> names) {
  constexpr std::size_t kMostShown = 3;
  constexpr std::size_t kShortestAbbreviation = 3;
  const std::string wanted = lowerCase(typed);
  // An option's dashes say nothing about which one was meant.
  const std::size_t letters = wanted.size() - std::ranges::count(wanted, '-');
  const std::size_t mostSlips = std::clamp<std::size_t>(letters / 3, 1, 3);
  std::map<std::size_t, std::set<std::string>> namesBySlips;
  for (std::string& name : names) {
    if (letters < 2 || name == typed || wanted.size() > name.size() + mostSlips) continue;
    const std::string lower = lowerCase(name);
    if (const std::size_t slips = slipsBetween(wanted, lower); slips <= mostSlips) {
      namesBySlips[slips].insert(std::move(name));
    } else if (letters >= kShortestAbbreviation && lower.starts_with(wanted)) {
      namesBySlips[mostSlips + 1].insert(std::move(name));
    }
  }
  if (namesBySlips.empty() || namesBySlips.begin()->second.size() > kMostShown) return "";
  return fmt::format("; did you mean '{}'?", fmt::join(namesBySlips.begin()->second, "' or '"));
}

}  // namespace tilecert::spec
