#pragma once

#include "conformance/cases/case.hpp"

/// A case's name spells all of it, in characters that a shell leaves alone; see docs/cases.md.
namespace tilecert::conformance {

std::string nameOf(const Case& tuple);

/// Throws an `InputError` that points at the part that it cannot read.
Case caseNamed(std::string_view name, const spec::Tables& tables);

}  // namespace tilecert::conformance
