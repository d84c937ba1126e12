#include "interpreter/tests/examples/examples.hpp"

namespace tilecert::interpreter::tests {

std::vector<Example> irregularExamples() {
  const std::string_view full = "f32: 1 -2 3; 4 5 -6";
  const std::string_view corner = "f32: 10 -20";
  const std::string_view indices = "i32: 1 2 3; 4 5 6";
  return {
      {"tpartadd", {full, corner, "f32: 11 -22 3; 4 5 -6"}},
      {"tpartadd", {"i16: 100; 200", "i16: 1 2; 3 4", "i16: 101 2; 203 4"}},
      {"tpartmul", {corner, full, "f32: 10 40 3; 4 5 -6"}},
      {"tpartmax", {full, corner, "f32: 10 -2 3; 4 5 -6"}},
      {"tpartmin", {full, corner, "f32: 1 -20 3; 4 5 -6"}},
      {"tpartargmax",
       {full, corner, indices, "i32: 70 80", "f32: 10 -2 3; 4 5 -6", "i32: 70 2 3; 4 5 6"}},
      {"tpartargmin",
       {corner, full, "i32: 70 80", indices, "f32: 1 -20 3; 4 5 -6", "i32: 1 80 3; 4 5 6"}},
      {"tpartargmax", {"f16: 2", "f16: 2", "ui16: 7", "ui16: 8", "f16: 2", "ui16: 7"}},
      {"tci", {"i32 scalar: -1", "i32 capacity=1x8: -1 0 1 2"}},
      {"tci descending=true", {"i16 scalar: 1", "i16 capacity=1x16: 1 0 -1"}},
      {"ttri", {"i32 scalar: 0", "f32: 1 0 0; 1 1 0"}},
      {"ttri", {"i32 scalar: -1", "i16: 0 0; 1 0; 1 1"}},
      {"ttri upperOrLower=1", {"i32 scalar: 1", "f16: 0 1 1; 0 0 1"}},
  };
}

}  // namespace tilecert::interpreter::tests
