#pragma once

#include <string_view>
#include <vector>

/// Known values for every instruction, worked out from the manual's formulas and never taken from
/// the interpreter. `bench.hpp` explains the notation.
namespace tilecert::interpreter::tests {

/// Runs on each profile that allows it, both without scratch and with it.
struct Example {
  std::string_view statement;
  /// In the order of the form. An output gives the rows expected, or `rows before -> rows after`.
  std::vector<std::string_view> operands;
  /// Empty for all.
  std::string_view profile{};
};

/// For an instruction that moves no data, and so shows only in what others then do.
struct ProgramExample {
  std::string_view mnemonic;
  std::string_view body;
  std::string_view result;
};

std::vector<Example> elementwiseExamples();
std::vector<Example> tileScalarExamples();
std::vector<Example> reduceExamples();
std::vector<Example> expandExamples();
std::vector<Example> convertExamples();
std::vector<Example> memoryExamples();
std::vector<Example> layoutExamples();
std::vector<Example> matrixExamples();
std::vector<Example> irregularExamples();
std::vector<ProgramExample> descriptorExamples();

}  // namespace tilecert::interpreter::tests
