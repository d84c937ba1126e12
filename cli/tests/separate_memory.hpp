// A stand-in for a device: its memory cannot be touched except by copies and launched kernels.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstring>
#include <map>

#define TILECERT_LAUNCH(kernel, ...) tilecert::device::withAccess([&] { kernel(__VA_ARGS__); })

namespace tilecert::device {

inline std::map<void*, std::size_t>* allocations = nullptr;

inline void start() { allocations = new std::map<void*, std::size_t>; }

inline void* allocate(std::size_t bytes) {
  void* memory = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  (*allocations)[memory] = bytes;
  return memory;
}

inline void release(void* memory) { munmap(memory, allocations->extract(memory).mapped()); }

template <class Work>
void withAccess(const Work& work) {
  for (const auto& [memory, bytes] : *allocations) mprotect(memory, bytes, PROT_READ | PROT_WRITE);
  work();
  for (const auto& [memory, bytes] : *allocations) mprotect(memory, bytes, PROT_NONE);
}

inline void copyToDevice(void* device, const void* host, std::size_t bytes) {
  withAccess([&] { std::memcpy(device, host, bytes); });
}

inline void copyToHost(void* host, const void* device, std::size_t bytes) {
  copyToDevice(host, device, bytes);
}

}  // namespace tilecert::device
