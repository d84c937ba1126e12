#pragma once

#include <cstdint>

#include "spec/core/dtype.hpp"

/// Rounding to the float formats, in integer arithmetic, so that every host gets the same bits.
namespace tilecert::interpreter {

using spec::DType;

enum class Rounding : std::uint8_t { NearestEven, NearestAway, Down, Up, TowardZero, Odd };

struct FloatFormat {
  /// Significant bits, the hidden one included.
  int precision;
  /// The exponent of the smallest normal number.
  int minExponent;
  double minNormal;
  double maxFinite;
};

constexpr FloatFormat formatOf(DType type) {
  if (type == DType::F16) return {11, -14, 0x1p-14, 65504};
  if (type == DType::BF16) return {8, -126, 0x1p-126, 0x1.fep127};
  return {24, -126, 0x1p-126, 0x1.fffffep127};
}

/// Any NaN becomes the positive quiet NaN without payload.
std::uint32_t bitsOfReal(DType type, double value, Rounding rounding = Rounding::NearestEven);

inline double roundTo(DType type, double value, Rounding rounding = Rounding::NearestEven) {
  return realOfBits(type, bitsOfReal(type, value, rounding));
}

double roundToIntegral(double value, Rounding rounding);

/// The spacing of the type's numbers at a value's magnitude.
double ulpAt(DType type, double value);

/// Whether a value is too small to be a normal number of the type, but not zero.
bool isTiny(DType type, double value);

/// These two round to odd, which keeps enough for any later rounding to come out as if it were
/// the only one.
double wideRealOf(__int128_t integer);
double wideSum(double a, double b);

}  // namespace tilecert::interpreter
