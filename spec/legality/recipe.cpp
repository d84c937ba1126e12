#include "spec/legality/recipe.hpp"

#include <algorithm>

#include "spec/core/text.hpp"

namespace tilecert::spec {
namespace {

Expression parseExtent(std::string_view text) {
  const auto resolve = [](const std::string& name,
                          const auto& /*arguments*/) -> std::optional<Variable> {
    const std::optional<Measure> measure = named<Measure>(name);
    if (!measure) return std::nullopt;
    return Variable{name, static_cast<std::uint8_t>(*measure)};
  };
  std::optional<Expression> extent = Expression::parse(text, resolve);
  if (!extent) throw ExpressionError("an extent may use only R, C, K, B and W");
  return *extent;
}

/// Reads the `rows, cols` between brackets, where `ceil(a, b)` holds a comma of its own.
void readExtents(std::string_view text, OperandRecipe& operand) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    depth += (text[at] == '(' ? 1 : 0) - (text[at] == ')' ? 1 : 0);
    if (text[at] == ',' && depth == 0) {
      operand.rows = parseExtent(text.substr(0, at));
      operand.cols = parseExtent(text.substr(at + 1));
      return;
    }
  }
  throw ExpressionError("expected [rows, columns]");
}

void readOption(const std::string& word, OperandRecipe& operand) {
  if (const auto location = named<Location>(word)) {
    operand.location = *location;
    if (*location == Location::Left || *location == Location::Acc) operand.layout = Layout::NZ;
    if (*location == Location::Right) operand.layout = Layout::ZN;
  } else if (const auto layout = named<Layout>(word)) {
    operand.layout = *layout;
  } else if (const auto dtype = named<DType>(word)) {
    operand.fixedType = dtype;
  } else if (word == "U") {
    operand.takesSecondType = true;
  } else if (word == "whole") {
    operand.whollyValid = true;
  } else if (word == "padded") {
    operand.padded = true;
  } else if (word == "in-place") {
    operand.inPlace = true;
  } else {
    throw ExpressionError("unknown word '" + word + "'");
  }
}

}  // namespace

bool Recipe::usesDepth() const {
  const auto uses = [](const Expression& extent) {
    return std::ranges::count(extent.variables(), static_cast<std::uint8_t>(Measure::K),
                              &Variable::property) > 0;
  };
  return std::ranges::any_of(operands, [&](const OperandRecipe& operand) {
    return uses(operand.rows) || uses(operand.cols);
  });
}

Recipe readRecipe(const CsvRow& row, const Form& form) {
  const std::optional<DataHint> data = named<DataHint>(row.word("data"));
  if (!data && !row.text("data").empty()) row.reject("data", "unknown kind of data");
  static const OperandRecipe plain{parseExtent("R"), parseExtent("C")};
  Recipe recipe{&form, std::vector(form.slots.size(), plain), row.word("capacities") == "shared",
                data.value_or(DataHint::Numbers)};
  try {
    for (const std::string& entry : split(row.text("operands"), ';')) {
      const std::size_t nameEnd = std::min(entry.find_first_of("[ "), entry.size());
      const std::optional<std::size_t> slot = form.slotNamed(entry.substr(0, nameEnd));
      if (!slot) continue;
      std::string_view rest = std::string_view(entry).substr(nameEnd);
      if (const std::size_t close = rest.find(']'); close != std::string_view::npos) {
        readExtents(rest.substr(1, close - 1), recipe.operands[*slot]);
        rest.remove_prefix(close + 1);
      }
      for (const std::string& word : split(rest)) readOption(word, recipe.operands[*slot]);
    }
  } catch (const ExpressionError& error) {
    row.reject("operands", error.what());
  }
  return recipe;
}

}  // namespace tilecert::spec
