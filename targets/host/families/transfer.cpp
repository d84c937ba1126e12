#include "targets/host/families/transfer.hpp"

#include "targets/host/formulas.hpp"
#include "targets/host/matrix.hpp"

namespace tilecert::targets::host {

void requireAccumulatorTypes(DType from, DType to, Checker& checker) {
  checker.require(from == DType::F32 ? isFloat(to) : from == DType::I32 && to == DType::I32,
                  "an accumulator cannot go from this type to that");
}

void transfer(const Call& call, const Grid& to, const Grid& from, Extent extent) {
  if (to.dtype == from.dtype && !call.relu && !call.atomicAdd) return copy(to, from, extent);
  Matrix moved = read(from, extent);
  moved.dtype = to.dtype;
  if (call.relu) moved = mapped(kRelu, std::move(moved));
  if (call.atomicAdd) moved = combined(kAdd, rounded(std::move(moved)), read(to, extent));
  write(to, moved);
}

}  // namespace tilecert::targets::host
