#include "interpreter/tests/examples/examples.hpp"

namespace tilecert::interpreter::tests {

std::vector<Example> matrixExamples() {
  const std::string_view a = "f16 left: 1 2 3; 4 5 -6";
  const std::string_view b = "f16 right: 1 2; 10 20; 100 0.5";
  return {
      {"tmatmul", {a, b, "f32 acc: 9 9; 9 9 -> 321 43.5; -546 105"}},
      {"tmatmul",
       {"i8 left: 127 127; -128 1", "i8 right: 127 -128; 127 2",
        "i32 acc: 32258 -16002; -16129 16386"}},
      {"tmatmul", {"bf16 left: 256 1; 2 3", "bf16 right: 256; 1", "f32 acc: 65537; 515"}},
      {"tmatmul_acc", {a, b, "f32 acc: 1000 2000; 3000 4000 -> 1321 2043.5; 2454 4105"}},
      {"tmatmul_acc",
       {"f32 acc address=0: 1000 2000; 3000 4000", a, b,
        "f32 acc address=0: 1321 2043.5; 2454 4105"}},
      {"tmatmul_bias", {a, b, "f32 bias: 1000 2000", "f32 acc: 1321 2043.5; 454 2105"}},
  };
}

}  // namespace tilecert::interpreter::tests
