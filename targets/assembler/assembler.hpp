#pragma once

#include "targets/command.hpp"
#include "targets/description.hpp"

namespace tilecert::targets {

/// A command that takes a `.pto` file, as an assembler target or as a `cxx` target's translator.
class Assembler {
 public:
  /// Throws `InputError` if the command refuses even a kernel that does nothing.
  Assembler(const Description& description, Command command, const spec::Profile& profile);

  struct Assembled {
    /// `Taken`, or why not. A refusal is tried twice, and must read the same both times.
    Outcome outcome;
    /// What it wrote to `{output}`, or else printed.
    std::string output{};
  };
  [[nodiscard]] Assembled assemble(const spec::Module& program) const;

 private:
  [[nodiscard]] Assembled assembleOnce() const;

  const Description& description_;
  ScratchFolder folder_;
  Command command_;
};

std::unique_ptr<Target> makeAssemblerTarget(const Description& description);

}  // namespace tilecert::targets
