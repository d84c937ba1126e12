#pragma once

#include "conformance/generate/draft.hpp"
#include "conformance/run/trials.hpp"

namespace tilecert::conformance {

/// The draft under its own seed and under the first few others. A smaller case holds fewer values,
/// so one that failed on a rare value needs new data to meet it again.
Group withSeeds(const Draft& draft, Verdict verdict);

/// The first of a group's cases to have that verdict, if any has.
const Case* firstWith(const Group& group, Verdict verdict);

/// The simplest draft found that still gets the verdict.
Draft shrink(Examiner& examiner, const Draft& failing, Verdict verdict);

}  // namespace tilecert::conformance
