#pragma once

#include <optional>
#include <string>

#include "spec/core/operand.hpp"

/// Numbers as assembly writes them.
namespace tilecert::spec {

/// Empty if the text is no number, or does not fit. As in MLIR, a hexadecimal float gives its bits
/// and a signless integer may be written signed or unsigned.
std::optional<Scalar> parseLiteral(std::string_view text, DType dtype);
std::string spellLiteral(const Scalar& scalar);

}  // namespace tilecert::spec
