#pragma once

#include "targets/description.hpp"

namespace tilecert::targets::cxx {

/// A `main` that calls a kernel on one data set and, if an element is known to go wrong, prints it
/// and exits with 1 while it does.
std::string writeReproMain(const Description& description, const spec::Function& function,
                           const std::string& kernelName, const DataSet& data,
                           const std::optional<Mismatch>& mismatch);

}  // namespace tilecert::targets::cxx
