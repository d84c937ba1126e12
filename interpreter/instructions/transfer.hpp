#pragma once

#include "interpreter/machine/step.hpp"

namespace tilecert::interpreter {

/// src as `tstore` and `tmov` deliver it: its bits, except that data leaving an accumulator may
/// pass through a ReLU, and data leaving an accumulator or becoming a bias is converted to `type`.
Result readForTransfer(Step& step, Extent region, DType type);

}  // namespace tilecert::interpreter
