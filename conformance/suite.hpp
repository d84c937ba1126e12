#pragma once

#include <functional>

#include "conformance/run/row_runner.hpp"

namespace tilecert::conformance {

struct Selection {
  std::vector<targets::Description> targets;
  /// Empty for those that each target declares.
  std::vector<const spec::Profile*> profiles;
  std::vector<const spec::Instruction*> instructions;
};

/// Gets each row as it finishes, with the number of rows in the whole run.
using Progress = std::function<void(const Row&, std::size_t)>;

/// Runs every row in `jobs` child processes. The results do not depend on that number.
Results runSuite(const spec::Tables& tables, const Selection& selection, const Settings& settings,
                 int jobs, const Progress& progress);

/// Runs and judges one case by name; the verdict may be `Pass`. Throws `InputError`.
Failure replay(const spec::Tables& tables, std::string_view caseName,
               const targets::Description& description);

}  // namespace tilecert::conformance
