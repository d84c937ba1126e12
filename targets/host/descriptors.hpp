#pragma once

#include <array>
#include <vector>

#include "targets/host/call.hpp"

/// The operations that describe tiles and move no data. Each throws `Refusal`.
namespace tilecert::targets::host {

/// One buffer for each location. They keep their contents between runs, as a device's do.
class OnChipMemory {
 public:
  /// Points `tile` at an address in its location.
  void place(Tile& tile, std::int64_t addressBytes, Profile profile);

 private:
  std::array<std::vector<std::uint8_t>, spec::kLocationNames.size()> buffers_;
};

/// A tile of a checked type, as yet without bytes.
Tile declareTile(spec::TileType type, Extent valid, Profile profile);
void setValidShape(Tile& tile, Extent valid);
/// Points `dst` at the bytes of `src`.
void reshape(Tile& dst, const Tile& src);

}  // namespace tilecert::targets::host
