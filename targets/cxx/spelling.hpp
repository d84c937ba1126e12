#pragma once

#include <string>
#include <vector>

#include "spec/legality/profile.hpp"
#include "spec/program/program.hpp"

/// How the manual's C++ interface spells types, literals and instructions.
namespace tilecert::targets::cxx {

std::string typeName(spec::DType dtype);
std::string typeName(const spec::TileType& type);
std::string literal(const spec::Scalar& scalar);

/// `TADD(dst, src0, src1);` from the operands in the order of the form's slots.
std::string intrinsicCall(const spec::Operation& operation, std::vector<std::string> operands);

/// An arith operation as an expression.
std::string arithmeticExpression(const spec::Operation& operation, spec::DType operandType,
                                 const std::vector<std::string>& operands);

/// A flag, an event or a barrier as a statement.
std::string syncCall(const std::vector<std::string>& words);

}  // namespace tilecert::targets::cxx
