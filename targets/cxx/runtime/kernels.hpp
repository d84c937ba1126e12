// What a batch of kernels gives the driver.
#pragma once

#include <cstdint>

namespace tilecert {

union Argument {
  void* pointer;
  std::int64_t integer;
  double real;
};

struct Kernel {
  /// One letter per argument: `p` for a pointer, and `s` for a scalar.
  const char* arguments;
  void (*launch)(const Argument*);
};

Kernel kernelNumbered(int number);

}  // namespace tilecert
