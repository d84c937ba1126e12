#pragma once

namespace tilecert::interpreter {

#ifdef __x86_64__
template <class Loop>
[[gnu::target("avx512f,avx512vl,avx512bw,avx512dq"), gnu::flatten]] void withAvx512(Loop loop) {
  loop();
}

template <class Loop>
[[gnu::target("avx2"), gnu::flatten]] void withAvx2(Loop loop) {
  loop();
}
#endif

/// Runs a copy of a loop that is compiled for this processor's widest vectors. Nothing is reordered
/// or fused, so all copies give the same bits. The loop should capture by value, since a store of
/// bytes could change whatever a reference leads to.
template <class Loop>
void vectorised(Loop loop) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq"))
    return withAvx512(loop);
  if (__builtin_cpu_supports("avx2")) return withAvx2(loop);
#endif
  loop();
}

}  // namespace tilecert::interpreter
