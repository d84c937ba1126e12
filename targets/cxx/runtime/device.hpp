// How tilecert's kernels reach a back end whose global memory is the host's own.
// For a device, copy this file, put your runtime's calls in, and name it as `device_header`.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>

// Runs a kernel and waits for it. On a device this might be
//   kernel<<<1, nullptr, stream>>>(__VA_ARGS__); synchronise(stream)
#define TILECERT_LAUNCH(kernel, ...) kernel(__VA_ARGS__)

namespace tilecert::device {

/// Called once, before anything else.
inline void start() {}

inline void* allocate(std::size_t bytes) {
  return std::aligned_alloc(512, (bytes + 511) / 512 * 512);
}
inline void release(void* memory) { std::free(memory); }

inline void copyToDevice(void* device, const void* host, std::size_t bytes) {
  std::memcpy(device, host, bytes);
}
inline void copyToHost(void* host, const void* device, std::size_t bytes) {
  std::memcpy(host, device, bytes);
}

}  // namespace tilecert::device
