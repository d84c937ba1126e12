#pragma once

#include <cstdlib>
#include <memory>

#include "targets/target.hpp"

namespace tilecert::targets {

/// Room for the buffers of one run after another. Only the pages that segments touch are ever
/// resident, and what lies between segments is left over from earlier runs.
class GlobalMemory {
 public:
  /// Lays out the buffer of an argument.
  std::span<std::uint8_t> fill(std::size_t argument, const BufferData& buffer);
  [[nodiscard]] std::span<const std::uint8_t> bytesOf(std::size_t argument) const {
    return {blocks_[argument].bytes.get(), blocks_[argument].sizeBytes};
  }

 private:
  struct Block {
    std::unique_ptr<std::uint8_t, void (*)(void*)> bytes{nullptr, std::free};
    std::size_t sizeBytes = 0;
  };
  std::vector<Block> blocks_;
};

}  // namespace tilecert::targets
