#include "interpreter/tests/examples/examples.hpp"

namespace tilecert::interpreter::tests {

std::vector<Example> layoutExamples() {
  const std::string_view narrow = "f32 capacity=3x8: 1 2 3 4 5 6 7; 7 6 5 4 3 2 1";
  const std::string_view integers = "i32 capacity=2x8: 1 2 3 4 5 6 7; 7 6 5 4 3 2 1";
  return {
      {"tmov", {"f32: 1 2 3; 4 5 6", "f32: 1 2 3; 4 5 6"}},
      {"tmov", {"f16 mat nz: 1 2 3; 4 5 6", "f16 left: 1 2 3; 4 5 6"}},
      {"tmov", {"i8 mat nz: 1 2 3; 4 5 6", "i8 right: 1 2 3; 4 5 6"}},
      {"tmov", {"f16 mat capacity=1x32: 1.5 -2 3", "f32 bias: 1.5 -2 3"}},
      {"tmov", {"f32 acc: 2049 2051; -1.5 3", "f16 mat nz: 2048 2052; -1.5 3"}},
      {"tmov reluPreMode=normal_relu", {"f32 acc: 257 -2; -1.5 3", "bf16 mat nz: 256 0; 0 3"}},
      {"ttrans", {"i16: 1 2 3; 4 5 6", "i16: 1 4; 2 5; 3 6"}},
      {"tconcat", {"f16: 1 2; 3 4", "f16: 5; 6", "f16: 1 2 5; 3 4 6"}},
      {"tinterleave",
       {"i8: 1 2 3 4; 0 0 0 9", "i8: 5 6 7 8; 1 1 1 1", "i8: 1 5 2 6; 0 1 0 1",
        "i8: 3 7 4 8; 0 1 9 1"}},
      {"tdeinterleave", {"i8: 1 5 2 6", "i8: 3 7 4 8", "i8: 1 2 3 4", "i8: 5 6 7 8"}},
      {"tdeinterleave", {"f32 capacity=4x128: 1 2 3 4; 5 6 7 8", "f32: 1 3; 5 7", "f32: 2 4; 6 8"}},
      {"tfillpad_inplace",
       {"f32 capacity=1x8 address=0: 1 2 3", "f32 zero capacity=1x8 address=0: 1 2 3 0 0 0 0 0"}},
      {"tfillpad_expand",
       {"f32 capacity=1x8: 1 2 3", "f32 zero capacity=2x8: 1 2 3 0 0 0 0 0; 0 0 0 0 0 0 0 0"}},
      {"tfillpad",
       {narrow, "f32 zero capacity=3x8: 1 2 3 4 5 6 7 0; 7 6 5 4 3 2 1 0; 0 0 0 0 0 0 0 0"}},
      {"tfillpad",
       {narrow,
        "f32 max capacity=3x8: 1 2 3 4 5 6 7 inf; 7 6 5 4 3 2 1 inf;"
        " inf inf inf inf inf inf inf inf"}},
      {"tfillpad",
       {narrow,
        "f32 min capacity=3x8: 1 2 3 4 5 6 7 -inf; 7 6 5 4 3 2 1 -inf;"
        " -inf -inf -inf -inf -inf -inf -inf -inf"}},
      {"tfillpad",
       {integers, "i32 max capacity=2x8: 1 2 3 4 5 6 7 2147483647; 7 6 5 4 3 2 1 2147483647"}},
      {"tfillpad",
       {integers, "i32 min capacity=2x8: 1 2 3 4 5 6 7 -2147483648; 7 6 5 4 3 2 1 -2147483648"}},
      {"tfillpad",
       {integers, "ui32 max capacity=2x8: 1 2 3 4 5 6 7 0xffffffff; 7 6 5 4 3 2 1 0xffffffff"}},
  };
}

}  // namespace tilecert::interpreter::tests
