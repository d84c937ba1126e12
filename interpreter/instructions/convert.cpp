#include "interpreter/drivers/convert.hpp"
#include "interpreter/drivers/map.hpp"
#include "interpreter/instructions/families.hpp"

namespace tilecert::interpreter {
namespace {

Rounding roundingOf(std::string_view mode) {
  if (mode == "ROUND") return Rounding::NearestAway;
  if (mode == "FLOOR") return Rounding::Down;
  if (mode == "CEIL") return Rounding::Up;
  if (mode == "TRUNC") return Rounding::TowardZero;
  return mode == "ODD" ? Rounding::Odd : Rounding::NearestEven;
}

/// Errata default-saturation and float-overflow.
bool saturatesByDefault(DType from, DType to) {
  if (isFloat(to)) return false;
  if (from == DType::F16) return to == DType::I32;
  if (to == DType::I16) return from != DType::F32 && from != DType::I32;
  return from != DType::I64;
}

void tcvt(Step& step) {
  const DType from = step.dtype("src");
  const DType to = step.dtype("dst");
  const std::string_view rounding = step.call().mode("rmode");
  const std::string_view saturation = step.call().mode("sat_mode");
  const Conversion conversion{
      .from = from,
      .to = to,
      .rounding = roundingOf(rounding),
      .roundingIsOpen = rounding == "NONE",
      .saturates = saturation.empty() ? saturatesByDefault(from, to) : saturation == "ON",
      .saturationIsOpen = saturation.empty(),
      .wrapsFloats = step.call().has("tmp") && (to == DType::I16 || to == DType::I8),
      .roundsToIntegral = from == to};
  step.write("dst", convert(step, step.read("src"), conversion));
}

void tdequant(Step& step) {
  constexpr Kernel kDequantise =
      onFloats([](auto code, auto offset, auto scale) { return (code - offset) * scale; });
  const Extent domain = step.valid("dst");
  const auto perRow = [&](std::string_view tile) {
    return repeated(step, tile, {domain.rows, 1}, domain);
  };
  Matrix codes =
      convert(step, step.read("src"), {.from = step.dtype("src"), .to = DType::F32}).values;
  step.write("dst", combine(step, kDequantise,
                            {std::move(codes), perRow("offset"), perRow("scale")}, DType::F32));
}

}  // namespace

std::vector<Definition> convertInstructions() { return {{"tcvt", tcvt}, {"tdequant", tdequant}}; }

}  // namespace tilecert::interpreter
