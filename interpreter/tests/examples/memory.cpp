#include "interpreter/tests/examples/examples.hpp"

namespace tilecert::interpreter::tests {

std::vector<Example> memoryExamples() {
  return {
      {"tload", {"f32 view: 1 2 3; 4 5 6", "f32: 1 2 3; 4 5 6"}},
      {"tload", {"i16 view dn: 1 2 3; 4 5 6", "i16 dn: 1 2 3; 4 5 6"}},
      {"tload", {"f16 view: 1 2 3; 4 5 6", "f16 mat nz: 1 2 3; 4 5 6"}},
      {"tload", {"f16 view dn: 1 2 3; 4 5 6", "f16 mat zn: 1 2 3; 4 5 6"}},
      {"tload", {"ui32 view: 0x3f800000; 0xc0000000", "f32: 1; -2"}},
      {"tprefetch", {"f32 view: 1 2 3; 4 5 6", "f32: 1 2 3; 4 5 6"}, "cpu"},
      {"tstore", {"f32: 1 2 3; 4 5 6", "f32 view: 9 9 9; 9 9 9 -> 1 2 3; 4 5 6"}},
      {"tstore", {"i8 dn: 1 2 3; 4 5 6", "i8 view dn: 9 9 9; 9 9 9 -> 1 2 3; 4 5 6"}},
      {"tstore atomicType=atomic_none",
       {"f32: 1; -2", "ui32 view: 9; 9 -> 0x3f800000; 0xc0000000"}},
      {"tstore atomicType=atomic_add",
       {"f32: 1 2; 3 -4", "f32 view: 10 20; 30 40 -> 11 22; 33 36"}},
      {"tstore atomicType=atomic_add", {"i8: 1; -4", "i8 view: 127; 1 -> -128; -3"}},
      {"tstore reluPreMode=no_relu", {"i32 acc: 1 -2; -3 4", "i32 view: 9 9; 9 9 -> 1 -2; -3 4"}},
      {"tstore reluPreMode=normal_relu", {"i32 acc: 1 -2; -3 4", "i32 view: 9 9; 9 9 -> 1 0; 0 4"}},
      {"tstore", {"f32 acc: 2049 2051; -1.5 1e6", "f16 view: 9 9; 9 9 -> 2048 2052; -1.5 inf"}},
      {"tstore", {"f32 acc: 257; 259", "bf16 view: 9; 9 -> 256; 260"}},
      // The ReLU comes before the sum.
      {"tstore atomicType=atomic_add reluPreMode=normal_relu",
       {"f32 acc: 1; -2", "f16 view: -9; 9 -> -8; 9"}},
  };
}

}  // namespace tilecert::interpreter::tests
