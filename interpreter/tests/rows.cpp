#include "interpreter/tests/rows.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "interpreter/numbers/rounding.hpp"
#include "spec/core/text.hpp"

namespace tilecert::interpreter::tests {
namespace {

using Row = std::vector<std::string>;

void appendRun(const std::string& word, Row& row) {
  if (const std::size_t star = word.find('*'); star != std::string::npos) {
    row.insert(row.end(), std::stoul(word.substr(star + 1)), word.substr(0, star));
  } else if (const std::size_t dots = word.find(".."); dots != std::string::npos) {
    const int first = std::stoi(word);
    const int last = std::stoi(word.substr(dots + 2));
    const std::size_t comma = word.find(',');
    const int step = comma == std::string::npos ? 1 : std::stoi(word.substr(comma + 1)) - first;
    for (int value = first; value <= last; value += step) row.push_back(std::to_string(value));
  } else {
    row.push_back(word);
  }
}

std::vector<Row> expandRows(std::string_view text) {
  std::vector<Row> rows;
  for (const std::string& line : spec::split(text, ';')) {
    const std::vector<std::string> words = spec::split(line);
    const bool repeats = words.at(0).ends_with('x');
    Row row;
    for (const std::string& word : std::span(words).subspan(repeats ? 1 : 0)) appendRun(word, row);
    if (!rows.empty() && row.size() != rows[0].size())
      throw std::invalid_argument("ragged row " + line);
    rows.insert(rows.end(), repeats ? std::stoul(words[0]) : 1, row);
  }
  return rows;
}

void parseElement(const std::string& word, Matrix& values, std::int64_t element, Origin undefined) {
  if (word == "?") {
    values.setUndefined(element, undefined);
  } else if (word[0] == 'b') {
    values.setBits(element, std::stoul(std::string(word.rbegin(), word.rend() - 1), nullptr, 2));
    values.setUndefined(element, undefined, 0xffU << (word.size() - 1));
  } else if (word[0] == '#') {
    values.setBits(element, std::stoull(word.substr(1), nullptr, 0));
  } else if (isFloat(values.dtype)) {
    values.setBits(element, bitsOfReal(values.dtype, std::stod(word)));
  } else {
    values.setBits(element, std::stoull(word, nullptr, 0));
  }
}

std::string spellElement(const Matrix& values, std::int64_t element) {
  const std::uint64_t bits = values.bits(element);
  if (values.undefinedBy(element) == kDefined) {
    if (isFloat(values.dtype)) return fmt::format("{}", static_cast<float>(values.number(element)));
    return isUnsigned(values.dtype) ? std::to_string(bits)
                                    : std::to_string(integerOfBits(values.dtype, bits));
  }
  if (values.dtype != DType::UI8 || values.undefinedBits[element] == 0xff) return "?";
  std::string text = "b";
  for (int bit = 0; bit < 8; ++bit)
    text += (values.undefinedBits[element] >> bit & 1) != 0 ? '?' : "01"[bits >> bit & 1];
  return text;
}

}  // namespace

Matrix parseMatrix(DType type, std::string_view text, Origin undefined) {
  const std::vector<Row> rows = expandRows(text);
  Matrix values(type, {std::ssize(rows), rows.empty() ? 0 : std::ssize(rows[0])});
  std::int64_t element = 0;
  for (const Row& row : rows) {
    for (const std::string& word : row) parseElement(word, values, element++, undefined);
  }
  return values;
}

std::string spell(const Matrix& values) {
  std::string text;
  for (std::int64_t element = 0; element < values.size(); ++element) {
    if (element > 0) text += element % values.extent.cols == 0 ? "; " : " ";
    text += spellElement(values, element);
  }
  return text;
}

}  // namespace tilecert::interpreter::tests
