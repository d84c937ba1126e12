#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

/// What happens to one element, or one pair. Where the manual leaves a result open, as for a
/// division by zero, these pick any that C++ defines.
namespace tilecert::targets::host {

/// Integer lanes go through unsigned arithmetic, which wraps where signed would be undefined.
constexpr std::uint64_t wrapping(std::integral auto lane) { return lane; }
constexpr float wrapping(float lane) { return lane; }

/// The hardware traps on zero, and on -1 under the least integer.
template <std::integral Lane>
constexpr bool mayTrap(Lane divisor) {
  return divisor == 0 || (std::is_signed_v<Lane> && divisor == static_cast<Lane>(-1));
}

inline constexpr auto kAdd = [](auto a, auto b) { return wrapping(a) + wrapping(b); };
inline constexpr auto kSubtract = [](auto a, auto b) { return wrapping(a) - wrapping(b); };
inline constexpr auto kMultiply = [](auto a, auto b) { return wrapping(a) * wrapping(b); };
inline constexpr auto kNegate = [](auto a) { return -wrapping(a); };
inline constexpr auto kMax = [](auto a, auto b) { return a < b ? b : a; };
inline constexpr auto kMin = [](auto a, auto b) { return b < a ? b : a; };
inline constexpr auto kRelu = []<class Lane>(Lane a) { return kMax(a, Lane{0}); };
inline constexpr auto kLeakyRelu = [](std::floating_point auto a, auto slope) {
  return a > 0 ? a : a * slope;
};

inline constexpr auto kAbsolute = []<class Lane>(Lane a) {
  if constexpr (std::integral<Lane>) {
    return a > 0 ? wrapping(a) : kNegate(a);
  } else {
    return std::fabs(a);
  }
};

inline constexpr auto kDivide = []<class Lane>(Lane a, Lane b) {
  if constexpr (std::integral<Lane>) {
    if (mayTrap(b)) return static_cast<Lane>(kNegate(a));
  }
  return a / b;
};
inline constexpr auto kReciprocal = []<class Lane>(Lane a) { return kDivide(Lane{1}, a); };

/// Has the sign of the dividend.
inline constexpr auto kTruncatedRemainder = []<class Lane>(Lane a, Lane b) {
  if constexpr (std::integral<Lane>) {
    return mayTrap(b) ? 0 : a % b;
  } else {
    return std::fmod(a, b);
  }
};

/// Has the sign of the divisor.
inline constexpr auto kFlooredRemainder = []<class Lane>(Lane a, Lane b) {
  const Lane rest = kTruncatedRemainder(a, b);
  return rest != 0 && (rest > 0) != (b > 0) ? rest + b : rest;
};

inline constexpr auto kPower = []<class Lane>(Lane base, Lane exponent) {
  if constexpr (std::integral<Lane>) {
    std::uint64_t power = 1;
    std::uint64_t square = wrapping(base);
    for (std::uint64_t bits = wrapping(exponent); bits != 0; bits >>= 1, square *= square) {
      if ((bits & 1U) != 0) power *= square;
    }
    return power;
  } else {
    return std::pow(base, exponent);
  }
};

inline constexpr auto kExp = [](std::floating_point auto a) { return std::exp(a); };
inline constexpr auto kLog = [](std::floating_point auto a) { return std::log(a); };
inline constexpr auto kSqrt = [](std::floating_point auto a) { return std::sqrt(a); };
inline constexpr auto kReciprocalSqrt = [](std::floating_point auto a) { return 1 / std::sqrt(a); };

inline constexpr auto kNot = [](std::integral auto a) { return ~a; };
inline constexpr auto kAnd = [](std::integral auto a, auto b) { return a & b; };
inline constexpr auto kOr = [](std::integral auto a, auto b) { return a | b; };
inline constexpr auto kXor = [](std::integral auto a, auto b) { return a ^ b; };
inline constexpr auto kShiftLeft = [](std::integral auto a, auto count) {
  return wrapping(a) << (count & 63);
};
inline constexpr auto kShiftRight = [](std::integral auto a, auto count) {
  return a >> (count & 63);
};

}  // namespace tilecert::targets::host
