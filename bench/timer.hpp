// Times the calls of a C++ kernel, on any implementation of the intrinsics.
#pragma once

#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <list>
#include <tuple>
#include <type_traits>
#include <vector>

namespace tilecert::bench {

inline std::vector<char> bytesOfFile(const char* path) {
  std::vector<char> bytes(std::filesystem::file_size(path));
  std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

/// Prints the least CPU time of a call, in seconds. `scalars` are the arguments that are no
/// pointers.
template <class... Parameters>
void printTime(void (*kernel)(Parameters...), const char* dataFile, int calls,
               std::initializer_list<double> scalars) {
  std::list<std::vector<char>> buffers;
  const double* scalar = scalars.begin();
  const auto next = [&]<class Parameter>(Parameter /*tag*/) {
    if constexpr (std::is_pointer_v<Parameter>) {
      return reinterpret_cast<Parameter>(buffers.emplace_back(bytesOfFile(dataFile)).data());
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
