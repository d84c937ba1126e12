#pragma once

#include "interpreter/intrinsics/core.hpp"
#include "pto/front/operands.hpp"

struct pto::front::TileState {
  tilecert::spec::Tile tile;
  /// The identity of the core that holds the tile's own buffer, if it has one.
  std::uint64_t core = 0;
};

/// From the header's operands to the specification's. Each refuses what has no counterpart.
namespace tilecert::intrinsics {

spec::DType dtypeOf(pto::front::Element element, const Site& site);

const spec::Tile& operandOf(const pto::front::AnyTile& tile, const Core& core, const Site& site);

/// Makes the tensor's memory the only buffer of the core's machine.
spec::View operandOf(const pto::front::AnyTensor& tensor, Core& core, const Site& site);

/// Converts as C++ would for a parameter of that type.
spec::Scalar operandOf(const pto::front::Scalar& scalar, spec::DType type);

}  // namespace tilecert::intrinsics
