#include "interpreter/instructions/families.hpp"

namespace tilecert::interpreter {
namespace {

std::int64_t integerNamed(const Step& step, std::string_view operand) {
  return std::get<spec::Scalar>(step.call().operand(operand)).integer;
}

void tci(Step& step) {
  const auto start = static_cast<std::uint64_t>(integerNamed(step, "scalar"));
  const bool descending = step.call().mode("descending") == "true";
  Matrix dst(step.dtype("dst"), {1, step.valid("dst").cols});
  for (std::int64_t j = 0; j < dst.size(); ++j) dst.setBits(j, descending ? start - j : start + j);
  step.write("dst", {std::move(dst)});
}

void ttri(Step& step) {
  const std::int64_t diagonal = integerNamed(step, "diagonal");
  const bool upper = step.call().mode("upperOrLower") == "1";
  Matrix dst(step.dtype("dst"), step.valid("dst"));
  std::vector<double> ones(dst.size());
  for (std::int64_t i = 0; i < dst.extent.rows; ++i) {
    for (std::int64_t j = 0; j < dst.extent.cols; ++j) {
      if (upper ? j - i >= diagonal : j - i <= diagonal) ones[dst.index(i, j)] = 1;
    }
  }
  dst.setNumbers(ones);
  step.write("dst", {std::move(dst)});
}

}  // namespace

std::vector<Definition> patternInstructions() { return {{"tci", tci}, {"ttri", ttri}}; }

}  // namespace tilecert::interpreter
