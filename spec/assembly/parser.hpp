#pragma once

#include <string_view>

#include "spec/legality/tables.hpp"
#include "spec/program/program.hpp"

namespace tilecert::spec {

/// Reads `.pto` text and checks its structure. Throws `ProgramError` or `NotModelled`.
Module parse(std::string_view text, const Tables& tables);

}  // namespace tilecert::spec
