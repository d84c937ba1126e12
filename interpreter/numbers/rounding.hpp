#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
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
  switch (type) {
    case DType::F16: return {11, -14, 0x1p-14, 65504};
    case DType::BF16: return {8, -126, 0x1p-126, 0x1.fep127};
    case DType::F8E4M3: return {4, -6, 0x1p-6, 448};
    case DType::F8E5M2: return {3, -14, 0x1p-14, 57344};
    case DType::HiF8: return {4, -15, 0x1p-15, 0x1p15};
    case DType::E8M0: return {1, -127, 0x1p-127, 0x1p127};
    case DType::F4E2M1: return {2, 0, 1, 6};
    case DType::F4E1M2: return {3, 0, 1, 1.75};
    default: return {24, -126, 0x1p-126, 0x1.fffffep127};
  }
}

/// All ones or all zeros.
using Mask = std::int64_t;

/// Drops the low bits of a magnitude, rounding what is kept.
constexpr std::int64_t dropBits(std::int64_t magnitude, std::int64_t count, Mask negative,
                                Rounding rounding) {
  const std::int64_t kept = magnitude >> count;
  const std::int64_t inexact = -(-magnitude >> count) - kept;
  switch (rounding) {
    case Rounding::NearestEven: return (((magnitude - 1 + (kept & 1)) >> (count - 1)) + 1) >> 1;
    case Rounding::NearestAway: return ((magnitude >> (count - 1)) + 1) >> 1;
    case Rounding::Down: return kept + (inexact & negative);
    case Rounding::Up: return kept + (inexact & ~negative);
    case Rounding::Odd: return kept | inexact;
    case Rounding::TowardZero: break;
  }
  return kept;
}

/// `bitsOfReal` for f32, f16 and bf16. It has no branch on the value, so loops over it vectorise.
constexpr std::uint32_t bitsOfWideReal(DType type, double value, Rounding rounding) {
  constexpr std::int64_t kDoubleFraction = 52;
  constexpr std::int64_t kHidden = std::int64_t{1} << kDoubleFraction;
  constexpr std::int64_t kDoubleInfinity = 0x7ff * kHidden;
  const FloatFormat format = formatOf(type);
  const std::int64_t fraction = format.precision - 1;
  const std::int64_t signBit = std::int64_t{1} << (bitsOf(type) - 1);
  const std::int64_t infinity = (signBit - 1) >> fraction << fraction;

  const Mask negative = std::bit_cast<std::int64_t>(value) >> 63;
  const std::int64_t bits = std::bit_cast<std::int64_t>(value) & INT64_MAX;
  const Mask finite = (bits - kDoubleInfinity) >> 63;
  const Mask nan = (kDoubleInfinity - bits) >> 63;
  const std::int64_t significand = std::min(bits, (bits & (kHidden - 1)) + kHidden);
  const std::int64_t aboveMin = (bits >> kDoubleFraction) - 1023 - format.minExponent;
  const std::int64_t binades = aboveMin & ~(aboveMin >> 63);
  const std::int64_t lost = std::min(binades - aboveMin, fraction + 3);
  // The hidden bit, and any carry out of the fraction, add themselves to the exponent field.
  const std::int64_t rounded =
      (binades << fraction) +
      dropBits(significand, kDoubleFraction - fraction + lost, negative, rounding);
  // An overflow rounds as a quarter of a step below infinity would, and a NaN is the quiet one.
  const std::int64_t limit = dropBits(4 * infinity - (finite & 1), 2, negative, rounding) +
                             (nan & std::int64_t{1} << (fraction - 1));
  return static_cast<std::uint32_t>(std::min(rounded, limit) | (negative & ~nan & signBit));
}

/// The host's own rounding to f32 is IEEE 754's; only its NaNs need making the same everywhere.
inline std::uint32_t nearestF32(double value) {
  const auto rounded = static_cast<float>(value);
  return std::isnan(rounded) ? 0x7fc00000U : std::bit_cast<std::uint32_t>(rounded);
}

/// Any NaN becomes the positive quiet NaN without payload. Where a format lacks infinity, f8e4m3
/// overflows to NaN and the others saturate. hif8 has no even neighbour, so its ties go away.
std::uint32_t bitsOfReal(DType type, double value, Rounding rounding = Rounding::NearestEven);

inline double roundTo(DType type, double value, Rounding rounding = Rounding::NearestEven) {
  return realOfBits(type, bitsOfReal(type, value, rounding));
}

inline double roundToIntegral(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::NearestEven: return std::nearbyint(value);
    case Rounding::NearestAway: return std::round(value);
    case Rounding::Down: return std::floor(value);
    case Rounding::Up: return std::ceil(value);
    case Rounding::Odd:
      return std::fmod(std::floor(value), 2) != 0 ? std::floor(value) : std::ceil(value);
    case Rounding::TowardZero: break;
  }
  return std::trunc(value);
}

/// The spacing of the type's numbers at a value's magnitude.
double ulpAt(DType type, double value);

/// Whether a value is too small to be a normal number of the type, but not zero. The narrow floats
/// are never flushed, so none of theirs counts.
bool isTiny(DType type, double value);

/// These two round to odd, which keeps enough for any later rounding to come out as if it were
/// the only one.
double wideRealOf(__int128_t integer);
double wideSum(double a, double b);

}  // namespace tilecert::interpreter
