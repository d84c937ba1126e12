#pragma once

#include "targets/description.hpp"

namespace tilecert::targets {

/// Any implementation of the C++ intrinsics: writes kernels, and builds and launches them with the
/// target's own commands.
std::unique_ptr<Target> makeCxxTarget(const Description& description);

}  // namespace tilecert::targets
