#pragma once

#include <functional>

#include "cli/commands.hpp"
#include "spec/program/program.hpp"

namespace tilecert::cli {

using ProgramAction = std::function<Exit(const spec::Module&, const spec::Profile&,
                                         const std::vector<spec::Diagnostic>& warnings)>;

/// Parses and verifies a file, and hands it to `action` if it is legal. Whatever is wrong with the
/// program, in either part, is printed as a diagnostic of that file.
Exit withVerifiedProgram(const spec::Tables& tables, const std::string& file,
                         const std::string& profileName, const ProgramAction& action);

void print(const spec::Diagnostic& diagnostic, const std::string& file);

}  // namespace tilecert::cli
