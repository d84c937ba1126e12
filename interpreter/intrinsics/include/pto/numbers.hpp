#pragma once

#include <cstdint>
#include <type_traits>

namespace pto::front {

enum class Element : std::uint8_t {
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
  Other
};

std::uint16_t narrowed(Element format, double value);
float widened(Element format, std::uint16_t bits);

/// A 16-bit float. It rounds to nearest even, and its arithmetic is that of `float`.
template <Element Format>
class ShortFloat {
 public:
  ShortFloat() = default;
  ShortFloat(double value) : bits_(narrowed(Format, value)) {}
  operator float() const { return widened(Format, bits_); }

  ShortFloat& operator+=(float other) { return *this = *this + other; }
  ShortFloat& operator-=(float other) { return *this = *this - other; }
  ShortFloat& operator*=(float other) { return *this = *this * other; }
  ShortFloat& operator/=(float other) { return *this = *this / other; }

 private:
  std::uint16_t bits_;
};

template <class T>
consteval Element elementOf() {
  if (std::is_same_v<T, float>) return Element::F32;
  if (std::is_same_v<T, ShortFloat<Element::F16>>) return Element::F16;
  if (std::is_same_v<T, ShortFloat<Element::BF16>>) return Element::BF16;
  if (!std::is_integral_v<T> || std::is_same_v<T, bool>) return Element::Other;
  switch (sizeof(T)) {
    case 1: return std::is_signed_v<T> ? Element::I8 : Element::UI8;
    case 2: return std::is_signed_v<T> ? Element::I16 : Element::UI16;
    case 4: return std::is_signed_v<T> ? Element::I32 : Element::UI32;
    case 8: return std::is_signed_v<T> ? Element::I64 : Element::UI64;
    default: return Element::Other;
  }
}

template <class T>
inline constexpr Element kElementOf = elementOf<std::remove_cv_t<T>>();

}  // namespace pto::front

// The device compiler has these built in, so kernels name them without `pto::`.
using half = pto::front::ShortFloat<pto::front::Element::F16>;
using bfloat16_t = pto::front::ShortFloat<pto::front::Element::BF16>;
using float16_t = half;
using float32_t = float;
