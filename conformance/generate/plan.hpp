#pragma once

#include "conformance/generate/draft.hpp"
#include "conformance/generate/tier.hpp"

namespace tilecert::conformance {

/// One program, and how many runs to draw for it.
struct PlannedProgram {
  Draft signature;
  int runs = 0;
  std::uint64_t seed = 0;
};

struct IllegalCase {
  Case tuple;
  const spec::Rule* rule = nullptr;
};

/// A legal case, and changes to it that each break one rule.
struct Twin {
  Draft legal;
  std::vector<IllegalCase> illegal;
};

/// The cases of one instruction on one profile: a pure function of tables, tier and seed.
struct Plan {
  std::vector<PlannedProgram> programs;
  std::vector<Twin> twins;
};

Plan planOf(const spec::Tables& tables, const spec::Profile& profile,
            const spec::Instruction& subject, Tier tier, std::uint64_t seed);

/// The planned runs of a program that keep every rule.
std::vector<Draft> runsOf(const PlannedProgram& program);

}  // namespace tilecert::conformance
