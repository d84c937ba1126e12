#pragma once

#include "interpreter/drivers/kernel.hpp"
#include "interpreter/machine/step.hpp"

namespace tilecert::interpreter {

/// Applies a kernel to each element of sources of one extent. Undefinedness flows through.
Result combine(const Step& step, const Kernel& kernel, std::vector<Matrix> sources,
               DType resultType);

/// dst = kernel(sources) over the valid region of dst. The sources are the call's inputs in order,
/// without scratch, and then dst itself if the instruction updates it.
void map(Step& step, const Kernel& kernel);

/// A tile's top left `pattern`, of one row or of all the rows, repeated to fill `extent`.
Matrix repeated(Step& step, std::string_view tile, Extent pattern, Extent extent);

}  // namespace tilecert::interpreter
