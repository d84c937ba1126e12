#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "spec/core/vocabulary.hpp"

namespace tilecert::spec {

/// The element types of tiles, then the three that only scalars have. `Counts` holds the four
/// counts of a merge.
// clang-format off
enum class DType : std::uint8_t {
  F32, F16, BF16, I8, UI8, I16, UI16, I32, UI32, I64, UI64,
  F8E4M3, F8E5M2, HiF8, E8M0, F4E2M1, F4E1M2, I4,
  I1, Index, Counts
};
inline constexpr auto kDTypeNames = std::to_array<std::string_view>({
    "f32", "f16", "bf16", "i8", "ui8", "i16", "ui16", "i32", "ui32", "i64", "ui64",
    "f8e4m3", "f8e5m2", "hif8", "e8m0", "f4e2m1", "f4e1m2", "i4",
    "i1", "index", "vector<4xi16>"});
// clang-format on
constexpr Words namesOf(DType /*tag*/) { return kDTypeNames; }

inline constexpr auto kElementTypes = [] {
  std::array<DType, static_cast<std::size_t>(DType::I1)> all{};
  for (std::size_t index = 0; index < all.size(); ++index) all[index] = static_cast<DType>(index);
  return all;
}();

constexpr bool isElement(DType type) { return type < DType::I1; }
/// The 8- and 4-bit floats and i4, which few instructions take and no scalar has.
constexpr bool isNarrow(DType type) { return type >= DType::F8E4M3 && type <= DType::I4; }
/// Two elements share a byte, the first in its low half.
constexpr bool isPacked(DType type) { return type >= DType::F4E2M1 && type <= DType::I4; }
constexpr bool isFloat(DType type) {
  return type <= DType::BF16 || (isNarrow(type) && type != DType::I4);
}
constexpr bool isUnsigned(DType type) {
  return type == DType::UI8 || type == DType::UI16 || type == DType::UI32 || type == DType::UI64;
}

inline constexpr std::array<std::uint8_t, kDTypeNames.size()> kDTypeBytes{
    4, 2, 2, 1, 1, 2, 2, 4, 4, 8, 8, 1, 1, 1, 1, 1, 1, 1, 1, 8, 8};
/// The size of the C++ type, which for a packed type is the byte that holds two.
constexpr std::int64_t bytesOf(DType type) { return kDTypeBytes[static_cast<std::size_t>(type)]; }
constexpr int bitsOf(DType type) {
  if (isPacked(type)) return 4;
  return type == DType::I1 ? 1 : static_cast<int>(bytesOf(type)) * 8;
}

/// The value of an 8- or 4-bit float.
double realOfNarrowBits(DType type, std::uint8_t bits);

/// The value of an integer type's low bits. A ui64 comes back as its two's complement.
constexpr std::int64_t integerOfBits(DType type, std::uint64_t bits) {
  const int unused = 64 - bitsOf(type);
  if (isUnsigned(type) || type == DType::I1)
    return static_cast<std::int64_t>(bits << unused >> unused);
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

/// The exact value of a float type's bits.
constexpr double realOfBits(DType type, std::uint64_t bits) {
  const auto word = static_cast<std::uint32_t>(bits);
  if (type == DType::F32) return std::bit_cast<float>(word);
  if (type == DType::BF16) return std::bit_cast<float>(word << 16);
  if (type != DType::F16) return realOfNarrowBits(type, static_cast<std::uint8_t>(bits));
  // Slide the fields into a double, whose exponent is then rescaled; subnormals are integers.
  const std::uint64_t magnitude = word & 0x7fffU;
  const std::uint64_t bias = magnitude >= 0x7c00 ? 0x7e0 : 0x3f0;
  const double value = magnitude < 0x400 ? static_cast<int>(magnitude) * 0x1p-24
                                         : std::bit_cast<double>((magnitude << 42) + (bias << 52));
  return (word & 0x8000U) != 0 ? -value : value;
}

}  // namespace tilecert::spec
