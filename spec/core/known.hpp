#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

/// Arithmetic on extents and addresses, some of which only a run can know.
namespace tilecert::spec {

inline constexpr std::int64_t kUnknown = std::numeric_limits<std::int64_t>::min();

/// Results saturate here, far past any buffer, so that no input can wrap into bounds.
inline constexpr std::int64_t kHuge = std::int64_t{1} << 61;

constexpr std::int64_t saturated(__int128_t value) {
  return static_cast<std::int64_t>(std::clamp<__int128_t>(value, -kHuge, kHuge));
}

constexpr std::int64_t plus(std::int64_t a, std::int64_t b) {
  return a == kUnknown || b == kUnknown ? kUnknown : saturated(__int128_t{a} + b);
}

constexpr std::int64_t times(std::int64_t a, std::int64_t b) {
  return a == kUnknown || b == kUnknown ? kUnknown : saturated(__int128_t{a} * b);
}

constexpr std::int64_t ceilDiv(std::int64_t value, std::int64_t unit) {
  return (value + unit - 1) / unit;
}

constexpr std::int64_t roundUp(std::int64_t value, std::int64_t unit) {
  return ceilDiv(value, unit) * unit;
}

}  // namespace tilecert::spec
