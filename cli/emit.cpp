#include <fmt/format.h>

#include "cli/program_file.hpp"
#include "targets/description.hpp"
#include "targets/worker/backend.hpp"

namespace tilecert::cli {

Exit emit(const spec::Tables& tables, const std::string& file, const std::string& profile,
          const std::string& target, const std::vector<std::string>& scalars) {
  const targets::Description description = targets::describeTarget(target, tables);
  return withVerifiedProgram(
      tables, file, profile,
      [&](const spec::Module& module, const spec::Profile& used, const auto&) {
        const std::unique_ptr<targets::Target> started = startTarget(description);
        try {
          fmt::print("{}", scalars.empty() ? started->emit(module, used)
                                           : started->emitRun(module, used, scalars));
        } catch (const targets::Unsupported& unsupported) {
          throw spec::InputError(
              file, fmt::format("{} cannot run it: {}", description.name, unsupported.what()));
        }
        return Exit::AllWell;
      });
}

}  // namespace tilecert::cli
