#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>

namespace tilecert::fuzz {

/// Each fuzzer defines this. A crash, or an exception that gets out, is a finding.
void tryInput(std::string_view input);

inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

}  // namespace tilecert::fuzz

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers): libFuzzer's entry
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  tilecert::fuzz::tryInput({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
