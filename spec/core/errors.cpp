#include "spec/core/errors.hpp"

#include <fmt/format.h>

namespace tilecert::spec {

std::string Diagnostic::format(std::string_view file) const {
  return fmt::format("{}:{}:{}: {}: {} [{}]", file, position.line, position.column,
                     severity == Severity::Error ? "error" : "warning", message, rule);
}

InputError::InputError(std::string_view place, std::string_view cause)
    : std::runtime_error(fmt::format("{}: error: {}", place, cause)) {}

void fail(SourcePosition position, std::string rule, std::string message) {
  throw ProgramError({position, std::move(message), std::move(rule)});
}

}  // namespace tilecert::spec
