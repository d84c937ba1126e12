#pragma once

#include "interpreter/machine/step.hpp"

namespace tilecert::interpreter {

/// start + a x b, summed in index order in double precision and rounded once.
Result multiplyOnto(const Step& step, Matrix start, Matrix a, Matrix b);

}  // namespace tilecert::interpreter
