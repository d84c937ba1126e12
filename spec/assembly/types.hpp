#pragma once

#include <map>
#include <string>

#include "spec/assembly/cursor.hpp"

/// Types and literals as text.
namespace tilecert::spec {

/// What `!name = type` declares.
using TypeAliases = std::map<std::string, Type, std::less<>>;

Type parseType(Cursor& cursor, const TypeAliases& aliases);
std::string spell(const Type& type);

/// Empty if the text is no number, or does not fit. As in MLIR, a hexadecimal float gives its bits
/// and a signless integer may be written signed or unsigned.
std::optional<Scalar> parseLiteral(std::string_view text, DType dtype);
std::string spellLiteral(const Scalar& scalar);

}  // namespace tilecert::spec
