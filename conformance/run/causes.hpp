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

/// For each symptom, why its cases cannot be blamed on their subject: a helper instruction fails
/// in a case of its own. Empty where none does.
std::vector<std::string> findBlockers(Examiner& examiner, const std::vector<Symptom>& symptoms);

struct Cause {
  Draft smallest;
  std::vector<Symptom> symptoms;
};

/// Shrinks one symptom, and counts as the same cause every other whose types and modes also make
/// that smallest case fail. Then it goes on with what is left.
std::vector<Cause> findCauses(Examiner& examiner, std::vector<Symptom> symptoms);

}  // namespace tilecert::conformance
