#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace tilecert::spec {

/// An enum joins by declaring `namesOf(Enum)` beside itself, with one word per enumerator.
using Words = std::span<const std::string_view>;

template <class Enum>
constexpr std::string_view nameOf(Enum value) {
  return Words(namesOf(Enum{}))[static_cast<std::size_t>(value)];
}

template <class Enum>
constexpr std::optional<Enum> named(std::string_view word) {
  const Words words = namesOf(Enum{});
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (words[index] == word) return static_cast<Enum>(index);
  }
  return std::nullopt;
}

}  // namespace tilecert::spec
