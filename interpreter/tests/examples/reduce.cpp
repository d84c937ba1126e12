#include "interpreter/tests/examples/examples.hpp"

namespace tilecert::interpreter::tests {

std::vector<Example> reduceExamples() {
  const std::string_view a = "f32: 1 -2 7; -3 5 0.5";
  const std::string_view negative = "i16: -4 -9 -6; -8 -3 -5";
  return {
      {"trowsum", {a, "f32: 6; 2.5"}},
      {"trowsum", {a, "f32 dn capacity=32x1: 6; 2.5"}},
      {"trowsum", {"i16: 32767 1 1; 1 2 3", "i16: -32767; 6"}},
      // Rounded once: in steps of f16, each 1 would be lost.
      {"trowsum", {"f16: 2048 1 1; 1 2 3", "f16: 2050; 6"}},
      {"trowprod", {a, "f32: -14; -7.5"}},
      {"trowprod", {negative, "i16: -216; -120"}},
      {"trowmax", {a, "f32: 7; 5"}},
      {"trowmax", {negative, "i16: -4; -3"}},
      {"trowmax", {"f32: 1 nan 2; -inf -inf -inf", "f32: nan; -inf"}},
      {"trowmin", {a, "f32: -2; -3"}},
      {"trowargmax", {a, "ui32: 2; 1"}},
      {"trowargmax", {"f32: 1 5 5; 2 2 2", "i32: 1; 0"}},
      {"trowargmax", {negative, "i16: -4; -3", "ui16: 0; 1"}},
      {"trowargmin", {a, "ui32: 1; 0"}},
      {"trowargmin", {a, "f32: -2; -3", "ui32: 1; 0"}},
      {"tcolsum", {a, "f32: -2 3 7.5"}},
      {"tcolsum isBinary=false", {negative, "i16: -12 -12 -11"}},
      {"tcolsum isBinary=true", {"f32: 1 2; 10 20; 100 200", "f32: 111 222"}},
      {"tcolprod", {a, "f32: -3 -10 3.5"}},
      {"tcolmax", {a, "f32: 1 5 7"}},
      {"tcolmin", {a, "f32: -3 -2 0.5"}},
      {"tcolmin", {"ui8: 200 3; 100 250", "ui8: 100 3"}},
      {"tcolargmax", {a, "ui32: 0 1 0"}},
      {"tcolargmax", {a, "f32: 1 5 7", "i32: 0 1 0"}},
      {"tcolargmin", {a, "ui32: 1 0 1"}},
      {"tcolargmin", {negative, "i16: -8 -9 -6", "i16: 1 0 0"}},
      // Erratum pair-tail.
      {"tpairreducesum", {"f32: 1 2 3 4; 5 6 7 8", "f32: 3 7 ? ?; 11 15 ? ?"}},
      {"tpairreducesum", {a, "f32: -1 ? ?; 2 ? ?"}},
  };
}

}  // namespace tilecert::interpreter::tests
