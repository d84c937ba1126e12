#include "interpreter/intrinsics/own_addresses.hpp"

namespace tilecert::intrinsics {

std::int64_t OwnAddresses::addressOf(const spec::Tile& tile) {
  if (!tile.ownBuffer) return tile.addressBytes;
  std::erase_if(ownerByAddress_, [](const auto& entry) { return entry.second.buffer.expired(); });
  for (const auto& [address, owner] : ownerByAddress_) {
    if (owner.buffer.lock() == tile.ownBuffer) return address + tile.addressBytes;
  }
  lastAddress_ += kSpacingBytes;
  ownerByAddress_.emplace(lastAddress_, Owner{tile.ownBuffer, tile.type.location});
  return lastAddress_ + tile.addressBytes;
}

void OwnAddresses::place(spec::Tile& tile, std::int64_t addressBytes) const {
  const std::int64_t offset = addressBytes % kSpacingBytes;
  const auto found = ownerByAddress_.find(addressBytes - offset);
  const bool isOwned =
      found != ownerByAddress_.end() && found->second.location == tile.type.location;
  tile.ownBuffer = isOwned ? found->second.buffer.lock() : nullptr;
  tile.addressBytes = tile.ownBuffer ? offset : spec::saturated(addressBytes);
}

}  // namespace tilecert::intrinsics
