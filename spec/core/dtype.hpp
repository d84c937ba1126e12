#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "spec/core/vocabulary.hpp"

namespace tilecert::spec {

/// The element types of tiles, then the two that only scalars have.
enum class DType : std::uint8_t {
  F32,
  F16,
  BF16,
  I8,
  UI8,
  I16,
  UI16,
  I32,
  UI32,
  I64,
  UI64,
  I1,
  Index
};

inline constexpr auto kDTypeNames =
    std::to_array<std::string_view>({"f32", "f16", "bf16", "i8", "ui8", "i16", "ui16", "i32",
                                     "ui32", "i64", "ui64", "i1", "index"});
constexpr Words namesOf(DType /*tag*/) { return kDTypeNames; }

inline constexpr std::array kElementTypes{DType::F32,  DType::F16, DType::BF16, DType::I8,
                                          DType::UI8,  DType::I16, DType::UI16, DType::I32,
                                          DType::UI32, DType::I64, DType::UI64};

constexpr std::int64_t bytesOf(DType type) {
  constexpr std::array<std::int64_t, 13> kBytes{4, 2, 2, 1, 1, 2, 2, 4, 4, 8, 8, 1, 8};
  return kBytes[static_cast<std::size_t>(type)];
}

constexpr int bitsOf(DType type) {
  return type == DType::I1 ? 1 : static_cast<int>(bytesOf(type)) * 8;
}

constexpr bool isElement(DType type) { return type < DType::I1; }
constexpr bool isFloat(DType type) { return type <= DType::BF16; }

constexpr bool isUnsigned(DType type) {
  return type == DType::UI8 || type == DType::UI16 || type == DType::UI32 || type == DType::UI64;
}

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
  // Slide the fields into a double, whose exponent is then rescaled; subnormals are integers.
  const std::uint64_t magnitude = word & 0x7fffU;
  const std::uint64_t bias = magnitude >= 0x7c00 ? 0x7e0 : 0x3f0;
  const double value = magnitude < 0x400 ? static_cast<int>(magnitude) * 0x1p-24
                                         : std::bit_cast<double>((magnitude << 42) + (bias << 52));
  return (word & 0x8000U) != 0 ? -value : value;
}

}  // namespace tilecert::spec
