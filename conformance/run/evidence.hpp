#pragma once

#include <filesystem>

#include "conformance/run/trials.hpp"

namespace tilecert::conformance {

/// A group's first trial, as a person reads it.
Failure describeTrial(const Group& group);

/// The `tilecert replay` command for a case, quoted for a shell.
std::string replayCommand(const std::string& caseName, const std::string& targetSource,
                          const std::string& overlay);

/// Writes `case.pto`, `values.txt`, the inputs, and the expected and actual contents of the buffers
/// that differ.
void writeEvidence(const Group& group, const Failure& failure, const std::string& replay,
                   const std::filesystem::path& folder);

}  // namespace tilecert::conformance
