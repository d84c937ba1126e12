#include "interpreter/numbers/narrow_floats.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <vector>

namespace tilecert::interpreter {
namespace {

struct Code {
  double magnitude;
  std::uint8_t bits;
};

/// No format has more than three bits of fraction, or an exponent past 127. So magnitudes fall into
/// slices, by their exponent and those three bits, of which only the first value can have a code.
constexpr int kSliceShift = 52 - 3;
constexpr std::int64_t kFirstSlice = std::bit_cast<std::int64_t>(0x1p-128) >> kSliceShift;
constexpr std::int64_t kSlices = 256 * 8 + 1;

std::int64_t sliceOf(double magnitude) {
  return std::clamp<std::int64_t>(
      (std::bit_cast<std::int64_t>(magnitude) >> kSliceShift) - kFirstSlice, 0, kSlices - 1);
}

struct Codes {
  /// In rising order. The last may stand for overflow, with the magnitude that would come next.
  std::vector<Code> magnitudes;
  /// For each slice, the first of them that is in no earlier one, or else the last.
  std::array<std::uint8_t, kSlices> firstOfSlice{};
  bool overflows = false;
  std::uint8_t signBit = 0;
  std::uint8_t nan = 0;
};

Codes listCodes(DType type) {
  const std::map<DType, std::pair<Code, std::uint8_t>> overflowAndNan{
      {DType::F8E4M3, {{480, 0x7f}, 0x7f}},
      {DType::F8E5M2, {{65536, 0x7c}, 0x7e}},
      {DType::HiF8, {{49152, 0x6f}, 0x80}}};
  Codes codes;
  if (type == DType::E8M0) {
    codes.nan = 0xff;
  } else {
    codes.signBit = 1U << (bitsOf(type) - 1);
  }
  for (int bits = 0; bits < (type == DType::E8M0 ? 0xff : codes.signBit); ++bits) {
    if (const double value = realOfBits(type, bits); std::isfinite(value))
      codes.magnitudes.push_back({value, static_cast<std::uint8_t>(bits)});
  }
  std::ranges::sort(codes.magnitudes, {}, &Code::magnitude);
  if (const auto found = overflowAndNan.find(type); found != overflowAndNan.end()) {
    codes.magnitudes.push_back(found->second.first);
    codes.overflows = true;
    codes.nan = found->second.second;
  }
  std::size_t next = 0;
  for (std::int64_t slice = 0; slice < kSlices; ++slice) {
    if (next + 1 < codes.magnitudes.size() && sliceOf(codes.magnitudes[next].magnitude) < slice)
      ++next;
    codes.firstOfSlice[slice] = static_cast<std::uint8_t>(next);
  }
  return codes;
}

const Codes& codesOf(DType type) {
  static const std::array all{listCodes(DType::F8E4M3), listCodes(DType::F8E5M2),
                              listCodes(DType::HiF8),   listCodes(DType::E8M0),
                              listCodes(DType::F4E2M1), listCodes(DType::F4E1M2)};
  return all.at(static_cast<int>(type) - static_cast<int>(DType::F8E4M3));
}

bool takesUpper(const Code& lower, const Code& upper, double value, Rounding rounding) {
  const double excess = std::abs(value) - (lower.magnitude + upper.magnitude) / 2;
  switch (rounding) {
    case Rounding::NearestEven: return excess > 0 || (excess == 0 && lower.bits % 2 == 1);
    case Rounding::NearestAway: return excess >= 0;
    case Rounding::Down: return value < 0;
    case Rounding::Up: return value > 0;
    case Rounding::Odd: return lower.bits % 2 == 0;
    case Rounding::TowardZero: break;
  }
  return false;
}

}  // namespace

std::uint8_t bitsOfNarrowReal(DType type, double value, Rounding rounding) {
  const Codes& codes = codesOf(type);
  if (std::isnan(value)) return codes.nan;
  if (type == DType::HiF8 && rounding == Rounding::NearestEven) rounding = Rounding::NearestAway;
  const std::vector<Code>& all = codes.magnitudes;
  auto upper = all.begin() + codes.firstOfSlice[sliceOf(std::abs(value))];
  if (upper + 1 != all.end() && upper->magnitude < std::abs(value)) ++upper;
  const bool isOverflow = codes.overflows && upper + 1 == all.end();
  const bool isSettled = upper == all.begin() || std::isinf(value) ||
                         (!isOverflow && upper->magnitude <= std::abs(value));
  const Code& code =
      isSettled || takesUpper(upper[-1], *upper, value, rounding) ? *upper : upper[-1];
  // hif8 spends its negative zero on NaN.
  const bool isSigned = std::signbit(value) && (type != DType::HiF8 || code.bits != 0);
  return code.bits | (isSigned ? codes.signBit : 0);
}

}  // namespace tilecert::interpreter
