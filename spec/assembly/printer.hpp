#pragma once

#include <string>

#include "spec/program/program.hpp"

namespace tilecert::spec {

/// The program in the assembler's destination-passing syntax. Parsing it gives the same program.
std::string print(const Module& module);

}  // namespace tilecert::spec
