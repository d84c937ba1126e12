#pragma once

#include <functional>

#include "conformance/cases/case.hpp"

namespace tilecert::conformance {

/// Calls `visit` with every small change of a case. The changes know nothing of the rules: the
/// caller keeps those that break exactly one.
void forEachMutant(const Case& legal, const std::function<void(const Case&)>& visit);

}  // namespace tilecert::conformance
