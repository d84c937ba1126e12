#include "interpreter/tests/examples/examples.hpp"

namespace tilecert::interpreter::tests {

std::vector<Example> convertExamples() {
  const std::string_view halves = "f32: 0.5 1.5 2.5 2.75; -0.5 -1.5 -2.5 -2.25";
  // From 2048 on, f16 has only the even numbers.
  const std::string_view between = "f32: 2049 2051 2052; -2049 -2051 -2048.5";
  const std::string_view wide = "i32: 40000 32767; -40000 -5";
  const std::string_view huge = "f32: 1e6 65519; -1e6 1";
  return {
      {"tcvt", {halves, "i32: 0 2 2 3; 0 -2 -2 -2"}},
      {"tcvt rmode=NONE", {halves, "i32: 0 2 2 3; 0 -2 -2 -2"}},
      {"tcvt rmode=RINT", {halves, "i32: 0 2 2 3; 0 -2 -2 -2"}},
      {"tcvt rmode=ROUND", {halves, "i32: 1 2 3 3; -1 -2 -3 -2"}},
      {"tcvt rmode=FLOOR", {halves, "i32: 0 1 2 2; -1 -2 -3 -3"}},
      {"tcvt rmode=CEIL", {halves, "i32: 1 2 3 3; 0 -1 -2 -2"}},
      {"tcvt rmode=TRUNC", {halves, "i32: 0 1 2 2; 0 -1 -2 -2"}},
      {"tcvt rmode=CEIL", {halves, "f32: 1 2 3 3; -0 -1 -2 -2"}},
      {"tcvt rmode=RINT", {between, "f16: 2048 2052 2052; -2048 -2052 -2048"}},
      {"tcvt rmode=ROUND", {between, "f16: 2050 2052 2052; -2050 -2052 -2048"}},
      {"tcvt rmode=FLOOR", {between, "f16: 2048 2050 2052; -2050 -2052 -2050"}},
      {"tcvt rmode=CEIL", {between, "f16: 2050 2052 2052; -2048 -2050 -2048"}},
      {"tcvt rmode=TRUNC", {between, "f16: 2048 2050 2052; -2048 -2050 -2048"}},
      {"tcvt rmode=ODD", {between, "f16: 2050 2050 2052; -2050 -2050 -2050"}},
      {"tcvt sat_mode=ON", {wide, "i16: 32767 32767; -32768 -5"}},
      {"tcvt sat_mode=OFF", {wide, "i16: -25536 32767; 25536 -5"}},
      {"tcvt sat_mode=ON", {"f16: 300 -1; inf 7", "ui8: 255 0; 255 7"}},
      {"tcvt sat_mode=OFF", {"f16: 300 -129; 128 7", "i8: 44 127; -128 7"}},
      {"tcvt sat_mode=ON", {huge, "f16: 65504 65504; -65504 1"}},
      {"tcvt sat_mode=OFF", {huge, "f16: inf 65504; -inf 1"}},
      // Errata default-saturation and float-overflow.
      {"tcvt", {wide, "i16: -25536 32767; 25536 -5"}},
      {"tcvt", {"f32: 1e10; -1e10", "i32: 2147483647; -2147483648"}},
      {"tcvt", {huge, "f16: inf 65504; -inf 1"}},
      // 2^60 + 2^36 + 1 is just past a tie, on which a double would put it.
      {"tcvt", {"i64: 0x1000001000000001; 0x1000001000000000", "f32: 0x1.000002p60; 0x1p60"}},
      {"tdequant",
       {"i8: -128 0 5; 1 2 127", "f32 dn: 0.5; -2", "f32 dn: 2; 0.25",
        "f32: -65 -1 1.5; -1.5 -3.5 -253.5"}},
  };
}

}  // namespace tilecert::interpreter::tests
