#pragma once

#include "conformance/generate/draft.hpp"
#include "conformance/run/trials.hpp"

/// From many failing cases to few causes.
namespace tilecert::conformance {

/// The legal cases of one stratum that failed with one verdict.
struct Symptom {
  Verdict verdict = Verdict::Wrong;
  /// The smallest of them.
  Draft example;
  std::string message;
  std::int64_t cases = 0;
};

struct Cause {
  Draft smallest;
  std::vector<Symptom> symptoms;
  /// Why these cases cannot be blamed on their subject, if a helper fails in a case of its own.
  std::string blocker{};
};

/// Shrinks one symptom, and counts as the same cause every other whose types and modes also make
/// that smallest case fail. Then it goes on with what is left.
std::vector<Cause> findCauses(Examiner& examiner, std::vector<Symptom> symptoms);

}  // namespace tilecert::conformance
