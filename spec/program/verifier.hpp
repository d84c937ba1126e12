#pragma once

#include <vector>

#include "spec/legality/profile.hpp"
#include "spec/program/program.hpp"

namespace tilecert::spec {

/// Every rule that the program is known to break before it runs. The parser has already checked
/// its structure. A rule on a value that only a run can know is checked by the interpreter.
std::vector<Diagnostic> verify(const Module& module, const Profile& profile);

}  // namespace tilecert::spec
