#include "targets/global_memory.hpp"

#include <sys/mman.h>

#include <algorithm>

namespace tilecert::targets {

void GlobalMemory::Unmap::operator()(std::uint8_t* bytes) const { munmap(bytes, sizeBytes); }

std::span<std::uint8_t> GlobalMemory::fill(std::size_t argument, const BufferData& buffer) {
  // A larger block serves one run only, or its touched pages would add up.
  constexpr std::size_t kKeptBytes = 1 << 20;
  if (blocks_.size() <= argument) blocks_.resize(argument + 1);
  Block& block = blocks_[argument];
  const auto sizeBytes = static_cast<std::size_t>(buffer.sizeBytes);
  if (sizeBytes > kKeptBytes || block.get_deleter().sizeBytes != kKeptBytes) {
    const std::size_t mappedBytes = std::max(sizeBytes, kKeptBytes);
    void* pages = mmap(nullptr, mappedBytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    block = Block(static_cast<std::uint8_t*>(pages), Unmap{mappedBytes});
  }
  const std::span memory(block.get(), sizeBytes);
  buffer.scatter(memory);
  return memory;
}

}  // namespace tilecert::targets
