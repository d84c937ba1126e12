#pragma once

#include <span>
#include <string_view>

#include "targets/host/checks.hpp"

namespace tilecert::targets::host {

/// The element types of an instruction's first source tile, or of `dst` where it has none.
struct Types {
  TypeSet a2a3;
  TypeSet a5 = a2a3;
  TypeSet cpuOnly{};
};

struct Instruction {
  std::string_view mnemonic;
  Types types;
  void (*check)(const Call&, Checker&);
  /// Gets only calls that passed the check.
  void (*execute)(const Call&);

  /// Checks and executes. Throws `Refusal`.
  void run(const Call& call) const;
};

/// Throws `Unsupported` if no family has it.
const Instruction& instructionNamed(std::string_view mnemonic);

/// Each family is one file under families/.
using Family = std::span<const Instruction>;
Family convertFamily();
Family elementwiseFamily();
Family expandFamily();
Family layoutFamily();
Family maskFamily();
Family matmulFamily();
Family memoryFamily();
Family partialFamily();
Family patternFamily();
Family reduceFamily();
Family shuffleFamily();

}  // namespace tilecert::targets::host
