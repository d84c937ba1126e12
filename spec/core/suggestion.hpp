#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace tilecert::spec {

/// The end of a message about a name that does not exist, such as `; did you mean 'tadd'?`. Empty
/// if none of `names` is close, or too many are.
std::string didYouMean(std::string_view typed, std::vector<std::string> names);

/// The same for things that have a name.
template <class Items, class NameOf = std::identity>
std::string didYouMean(std::string_view typed, const Items& items, NameOf nameOf = {}) {
  std::vector<std::string> names;
  names.reserve(std::size(items));
  for (const auto& item : items) names.emplace_back(std::invoke(nameOf, item));
  return didYouMean(typed, std::move(names));
}

}  // namespace tilecert::spec
