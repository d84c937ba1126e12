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
  const auto rounded = static_cast<double>(integer);
  return towardOdd(rounded, static_cast<double>(integer - static_cast<__int128_t>(rounded)));
}

double wideSum(double a, double b) {
  // Knuth's two-sum finds the error of an addition exactly.
  const double sum = a + b;
  const double partOfB = sum - a;
  return towardOdd(sum, (a - (sum - partOfB)) + (b - partOfB));
}

}  // namespace tilecert::interpreter
