#pragma once

#include "interpreter/drivers/kernel.hpp"
#include "spec/legality/profile.hpp"

/// The formulas that several families share.
namespace tilecert::interpreter {

inline constexpr Kernel kAdd = onNumbers([](auto a, auto b) { return a + b; });
inline constexpr Kernel kSubtract = onNumbers([](auto a, auto b) { return a - b; });
inline constexpr Kernel kMultiply = onNumbers([](auto a, auto b) { return a * b; });
inline constexpr Kernel kDivide = onNumbers([](auto a, auto b) { return divide(a, b); });
inline constexpr Kernel kMaximum = onNumbers([](auto a, auto b) { return maximum(a, b); });
inline constexpr Kernel kMinimum = onNumbers([](auto a, auto b) { return minimum(a, b); });
inline constexpr Kernel kPower = onNumbers([](auto a, auto b) { return power(a, b); });
inline constexpr Kernel kFmod = onNumbers([](auto a, auto b) { return truncatedRemainder(a, b); });
inline constexpr Kernel kAddTwice = onNumbers([](auto a, auto b, auto c) { return a + b + c; });
inline constexpr Kernel kSubtractThenAdd =
    onNumbers([](auto a, auto b, auto c) { return a - b + c; });
inline constexpr Kernel kMultiplyAdd =
    onFloats([](auto a, auto b, auto c) { return multiplyAdd(a, b, c); });
inline constexpr Kernel kLeakyRelu =
    onFloats([](auto a, auto slope) { return leakyRelu(a, slope); });
inline constexpr Kernel kRelu = onNumbers([](auto a) { return maximum(a, like(a, 0)); });
inline constexpr Kernel kAnd = onIntegers([](auto a, auto b) { return a & b; });
inline constexpr Kernel kOr = onIntegers([](auto a, auto b) { return a | b; });
inline constexpr Kernel kXor = onIntegers([](auto a, auto b) { return a ^ b; });
inline constexpr Kernel kShiftLeft = onIntegers([](auto a, auto count) { return a << count; });
inline constexpr Kernel kShiftRight = onIntegers([](auto a, auto count) { return a >> count; });

/// A2/A3 takes integer remainders in f32 (erratum float-remainder-range).
inline Kernel remainderOn(const spec::Profile& profile) {
  Kernel kernel = onNumbers([](auto a, auto b) { return flooredRemainder(a, b); });
  if (profile.isLike("a2a3")) {
    const auto inF32Range = [](Integer a, Integer b) {
      constexpr IntegerRange kExactInF32{-(1 << 24), 1 << 24};
      return kExactInF32.holds(a.value) && kExactInF32.holds(b.value) ? flooredRemainder(a, b)
                                                                      : undefined(a);
    };
    kernel.onIntegers = onIntegers(inF32Range).onIntegers;
  }
  return kernel;
}

}  // namespace tilecert::interpreter
