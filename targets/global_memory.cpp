#include "targets/global_memory.hpp"

namespace tilecert::targets {

std::span<std::uint8_t> GlobalMemory::fill(std::size_t argument, const BufferData& buffer) {
  if (blocks_.size() <= argument) blocks_.resize(argument + 1);
  Block& block = blocks_[argument];
  const auto sizeBytes = static_cast<std::size_t>(buffer.sizeBytes);
  if (block.sizeBytes < sizeBytes) {
    // Unlike a vector, this gets fresh pages without touching them.
    block.bytes.reset(static_cast<std::uint8_t*>(std::calloc(sizeBytes, 1)));
    block.sizeBytes = block.bytes ? sizeBytes : 0;
    if (!block.bytes) throw std::bad_alloc();
  }
  const std::span memory(block.bytes.get(), sizeBytes);
  buffer.scatter(memory);
  return memory;
}

}  // namespace tilecert::targets
