#pragma once

#include "interpreter/machine/step.hpp"

/// Masks hold one bit per element, the first column in the lowest bit. That packing is this
/// interpreter's own: a target may use any other, as long as its selects agree with its compares.
namespace tilecert::interpreter {

/// The mask of `a cmpMode b`.
Result compare(const Step& step, Matrix a, Matrix b);

/// mask ? whenSet : whenClear. Only the element that is chosen need be defined.
Result select(Step& step, const Matrix& whenSet, const Matrix& whenClear);

}  // namespace tilecert::interpreter
