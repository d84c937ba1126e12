#pragma once

#include "targets/description.hpp"

namespace tilecert::targets {

/// Throws an `InputError` that names the line and the cause.
Description readTargetFile(const std::filesystem::path& path, const spec::Tables& tables);

}  // namespace tilecert::targets
