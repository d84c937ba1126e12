#include "spec/assembly/literals.hpp"

#include <fmt/format.h>

#include <cmath>

#include "spec/core/text.hpp"

namespace tilecert::spec {

std::optional<Scalar> parseLiteral(std::string_view text, DType dtype) {
  if (dtype == DType::I1 && (text == "true" || text == "false"))
    return Scalar{dtype, true, text == "true" ? 1 : 0};
  const bool negative = text.starts_with('-');
  const std::string_view digits = text.substr(negative ? 1 : 0);
  const bool hexadecimal = digits.starts_with("0x");
  if (isFloat(dtype) && !hexadecimal) {
    const auto value = parseNumber<double>(text);
    return value ? std::optional(Scalar{dtype, true, 0, *value}) : std::nullopt;
  }
  const auto magnitude =
      parseNumber<std::uint64_t>(digits.substr(hexadecimal ? 2 : 0), hexadecimal ? 16 : 10);
  const std::uint64_t allOnes = ~std::uint64_t{0} >> (64 - bitsOf(dtype));
  if (!magnitude || *magnitude > (negative ? (allOnes / 2) + 1 : allOnes)) return std::nullopt;
  if (negative && (isFloat(dtype) || isUnsigned(dtype))) return std::nullopt;
  if (isFloat(dtype)) return Scalar{dtype, true, 0, realOfBits(dtype, *magnitude)};
  return Scalar{dtype, true, integerOfBits(dtype, negative ? -*magnitude : *magnitude)};
}

std::string spellLiteral(const Scalar& scalar) {
  if (scalar.dtype == DType::Counts) return "dense<0>";
  if (scalar.dtype == DType::UI64)
    return std::to_string(static_cast<std::uint64_t>(scalar.integer));
  if (!isFloat(scalar.dtype)) return std::to_string(scalar.integer);
  if (std::isfinite(scalar.real)) {
    // MLIR wants a decimal point in every float.
    std::string text = fmt::format("{}", scalar.real);
    if (text.find('.') == std::string::npos)
      text.insert(std::min(text.find('e'), text.size()), ".0");
    return text;
  }
  std::uint32_t bits = std::isnan(scalar.real) ? 0x7fc00000 : 0x7f800000;
  if (scalar.dtype == DType::F16) bits = std::isnan(scalar.real) ? 0x7e000000 : 0x7c000000;
  if (std::signbit(scalar.real)) bits |= 0x80000000U;
  return fmt::format("0x{:X}", bits >> (32 - bitsOf(scalar.dtype)));
}

}  // namespace tilecert::spec
