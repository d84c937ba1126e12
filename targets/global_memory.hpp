#pragma once

#include <memory>

#include "targets/target.hpp"

namespace tilecert::targets {

/// Room for the buffers of one run after another. Only the pages that segments touch are resident.
class GlobalMemory {
 public:
  /// Lays out the buffer of an argument. What lies between its segments is arbitrary.
  std::span<std::uint8_t> fill(std::size_t argument, const BufferData& buffer);
  [[nodiscard]] std::span<const std::uint8_t> bytesOf(std::size_t argument) const {
    return {blocks_[argument].get(), blocks_[argument].get_deleter().sizeBytes};
  }

 private:
  struct Unmap {
    std::size_t sizeBytes;
    void operator()(std::uint8_t* bytes) const;
  };
  using Block = std::unique_ptr<std::uint8_t, Unmap>;
  std::vector<Block> blocks_;
};

}  // namespace tilecert::targets
