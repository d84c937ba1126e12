#pragma once

#include "targets/description.hpp"
#include "targets/process.hpp"

namespace tilecert::targets {

/// A target that runs `worker` as a child, and starts it anew whenever a case kills it.
std::unique_ptr<Target> makeWorkerTarget(const Description& description, Process::Body worker);

}  // namespace tilecert::targets
