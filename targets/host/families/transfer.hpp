#pragma once

#include "targets/host/checks.hpp"

/// What stores and moves share.
namespace tilecert::targets::host {

/// An accumulator leaves as any float type if it holds f32, and as i32 if it holds i32.
void requireAccumulatorTypes(DType from, DType to, Checker& checker);

/// Copies, with the call's ReLU and atomic add. The types are equal, or both floats.
void transfer(const Call& call, const Grid& to, const Grid& from, Extent extent);

}  // namespace tilecert::targets::host
