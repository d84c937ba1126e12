#include "spec/core/dtype.hpp"

#include <algorithm>
#include <cmath>

namespace tilecert::spec {
namespace {

/// A magnitude with subnormals, as IEEE 754 lays it out.
double magnitudeOf(unsigned bits, int fractionBits, int bias) {
  const auto exponent = static_cast<int>(bits >> fractionBits);
  const unsigned fraction = bits % (1U << fractionBits);
  if (exponent == 0) return std::ldexp(fraction, 1 - bias - fractionBits);
  return std::ldexp(fraction + (1U << fractionBits), exponent - bias - fractionBits);
}

/// HiFloat8 (arXiv:2409.16626) starts with a prefix code for the width of its exponent, which is a
/// sign and a magnitude whose leading one is hidden.
double hiFloatMagnitudeOf(unsigned bits) {
  if (bits == 0x6f) return INFINITY;
  if (bits < 8) return bits == 0 ? 0 : std::ldexp(1.0, static_cast<int>(bits) - 23);
  const int width = bits < 0x20 ? static_cast<int>(bits >> 4) : static_cast<int>(bits >> 5) + 1;
  const int fractionBits = std::min(3, 5 - width);
  int exponent = 0;
  if (width > 0) {
    const unsigned hidden = 1U << (width - 1);
    const unsigned field = bits >> fractionBits;
    exponent = static_cast<int>(hidden + field % hidden) * ((field & hidden) != 0 ? -1 : 1);
  }
  return std::ldexp(bits % (1U << fractionBits) + (1U << fractionBits), exponent - fractionBits);
}

double decodeNarrow(DType type, std::uint8_t bits) {
  if (type == DType::E8M0) return bits == 0xff ? NAN : std::ldexp(1.0, bits - 127);
  const unsigned signBit = 1U << (bitsOf(type) - 1);
  const unsigned rest = bits % signBit;
  const double sign = (bits & signBit) != 0 ? -1 : 1;
  switch (type) {
    case DType::F8E4M3: return rest == 0x7f ? NAN : sign * magnitudeOf(rest, 3, 7);
    case DType::F8E5M2:
      if (rest > 0x7c) return NAN;
      return sign * (rest == 0x7c ? INFINITY : magnitudeOf(rest, 2, 15));
    case DType::HiF8: return bits == 0x80 ? NAN : sign * hiFloatMagnitudeOf(rest);
    case DType::F4E2M1: return sign * magnitudeOf(rest, 1, 1);
    default: return sign * magnitudeOf(rest, 2, 1);
  }
}

}  // namespace

double realOfNarrowBits(DType type, std::uint8_t bits) {
  constexpr auto kFirst = static_cast<std::size_t>(DType::F8E4M3);
  static const auto tables = [] {
    std::array<std::array<double, 256>, static_cast<std::size_t>(DType::I4) - kFirst> all{};
    for (std::size_t index = 0; index < all.size(); ++index) {
      for (unsigned code = 0; code < 256; ++code)
        all[index][code] = decodeNarrow(static_cast<DType>(kFirst + index), code);
    }
    return all;
  }();
  return tables.at(static_cast<std::size_t>(type) - kFirst)[bits];
}

}  // namespace tilecert::spec
