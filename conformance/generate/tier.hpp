#pragma once

#include <array>
#include <cstdint>

#include "spec/core/vocabulary.hpp"

namespace tilecert::conformance {

enum class Tier : std::uint8_t { Smoke, Standard, Deep };
inline constexpr auto kTierNames = std::to_array<std::string_view>({"smoke", "standard", "deep"});
constexpr spec::Words namesOf(Tier /*tag*/) { return kTierNames; }

}  // namespace tilecert::conformance
