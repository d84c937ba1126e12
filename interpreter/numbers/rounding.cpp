#include "interpreter/numbers/rounding.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "interpreter/numbers/narrow_floats.hpp"

namespace tilecert::interpreter {
namespace {

/// Makes an inexact double odd by stepping it toward the exact value.
double towardOdd(double rounded, double error) {
  const auto bits = std::bit_cast<std::uint64_t>(rounded);
  if (error == 0 || !std::isfinite(rounded) || (bits & 1) != 0) return rounded;
  return std::bit_cast<double>((error > 0) == (rounded > 0) ? bits + 1 : bits - 1);
}

}  // namespace

std::uint32_t bitsOfReal(DType type, double value, Rounding rounding) {
  switch (type) {
    case DType::F32: return bitsOfWideReal(DType::F32, value, rounding);
    case DType::F16: return bitsOfWideReal(DType::F16, value, rounding);
    case DType::BF16: return bitsOfWideReal(DType::BF16, value, rounding);
    default: return bitsOfNarrowReal(type, value, rounding);
  }
}

double ulpAt(DType type, double value) {
  const FloatFormat format = formatOf(type);
  const double magnitude = std::clamp(std::abs(value), format.minNormal, format.maxFinite);
  return std::ldexp(1.0, std::ilogb(magnitude) + 1 - format.precision);
}

bool isTiny(DType type, double value) {
  return value != 0 && std::abs(value) < formatOf(type).minNormal && !isNarrow(type);
}

double wideRealOf(__int128_t integer) {
  // Each half of a 64-bit integer is exact in a double.
  return wideSum(static_cast<double>(static_cast<std::int64_t>(integer >> 32)) * 0x1p32,
                 static_cast<std::uint32_t>(integer));
}

double wideSum(double a, double b) {
  // Knuth's two-sum finds the error of an addition exactly.
  const double sum = a + b;
  const double partOfB = sum - a;
  return towardOdd(sum, (a - (sum - partOfB)) + (b - partOfB));
}

}  // namespace tilecert::interpreter
