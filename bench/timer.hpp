// Times the calls of a C++ kernel, on any implementation of the intrinsics.
#pragma once

#include <cstdint>
#include <cstdio>
#include <ctime>
#include <initializer_list>
#include <list>
#include <tuple>
#include <type_traits>
#include <vector>

namespace tilecert::bench {

/// Each pair of bytes is a finite positive f16 or bf16, and the high half of such an f32.
inline std::vector<std::uint16_t> plainData(std::size_t sizeBytes) {
  std::vector<std::uint16_t> halves(sizeBytes / 2);
  for (std::size_t index = 0; index < halves.size(); ++index)
    halves[index] = static_cast<std::uint16_t>(0x3c00 + index * 40503 % 1021);
  return halves;
}

/// Prints the least CPU time of a call, in seconds. `scalars` are the arguments that are no
/// pointers.
template <class... Parameters>
void printTime(void (*kernel)(Parameters...), std::size_t bufferBytes, int calls,
               std::initializer_list<double> scalars) {
  std::list<std::vector<std::uint16_t>> buffers;
  const double* scalar = scalars.begin();
  const auto next = [&]<class Parameter>(Parameter /*tag*/) {
    if constexpr (std::is_pointer_v<Parameter>) {
      return reinterpret_cast<Parameter>(buffers.emplace_back(plainData(bufferBytes)).data());
    } else {
      return static_cast<Parameter>(*scalar++);
    }
  };
  const std::tuple<Parameters...> arguments{next(Parameters{})...};
  double least = 0;
  for (int call = 0; call < calls; ++call) {
    timespec start{};
    timespec end{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &start);
    std::apply(kernel, arguments);
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &end);
    const double seconds = static_cast<double>(end.tv_sec - start.tv_sec) +
                           1e-9 * static_cast<double>(end.tv_nsec - start.tv_nsec);
    if (call == 0 || seconds < least) least = seconds;
  }
  std::printf("%.9f\n", least);
}

}  // namespace tilecert::bench
