#include "spec/legality/expression.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "spec/core/text.hpp"

namespace tilecert::spec {

class ExpressionParser {
 public:
  ExpressionParser(std::string_view text, const Expression::Resolver& resolve)
      : rest_(text), resolve_(resolve) {
    constexpr std::size_t kLimitCharacters = 2000;
    if (text.size() > kLimitCharacters) throw ExpressionError("it is longer than 2,000 characters");
    advance();
  }

  std::optional<Expression> parse() {
    disjunction();
    if (!token_.empty()) expected("an operator");
    if (declined_) return std::nullopt;
    return std::move(result_);
  }

 private:
  using Operator = Expression::Operator;
  using NodeId = std::int64_t;

  static bool isWordCharacter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
  }

  std::string_view advance() {
    const std::string_view previous = token_;
    rest_ = trimmed(rest_);
    std::size_t size = std::ranges::find_if_not(rest_, isWordCharacter) - rest_.begin();
    // A message must not cut a character in two.
    if (size == 0)
      size = std::ranges::find_if(rest_, [](unsigned char c) { return c < 0x80; }) - rest_.begin();
    if (size == 0) size = rest_.find_first_of("=!<>") == 0 && rest_.substr(1, 1) == "=" ? 2 : 1;
    token_ = rest_.substr(0, size);
    rest_.remove_prefix(token_.size());
    return previous;
  }

  bool accept(std::string_view token) {
    if (token_ != token) return false;
    advance();
    return true;
  }

  [[noreturn]] void expected(std::string_view what) const {
    throw ExpressionError(fmt::format("expected {}, found '{}'", what, token_));
  }

  void expect(std::string_view token) {
    if (!accept(token)) expected(fmt::format("'{}'", token));
  }

  std::string word() {
    if (token_.empty() || !isWordCharacter(token_[0])) expected("a name or a number");
    return std::string(advance());
  }

  NodeId add(Operator op, std::int64_t left, std::int64_t right = 0) {
    result_.nodes_.push_back({op, left, right});
    return std::ssize(result_.nodes_) - 1;
  }

  NodeId disjunction() {
    NodeId left = conjunction();
    while (accept("or")) left = add(Operator::Or, left, conjunction());
    return left;
  }

  NodeId conjunction() {
    NodeId left = comparison();
    while (accept("and")) left = add(Operator::And, left, comparison());
    return left;
  }

  NodeId comparison() {
    if (accept("not")) {
      const NodeId operand = comparison();
      return add(Operator::Equal, operand, add(Operator::Literal, 0));
    }
    const NodeId left = sum();
    if (accept("==")) return add(Operator::Equal, left, valueLike(left));
    if (accept("!=")) return add(Operator::NotEqual, left, valueLike(left));
    if (accept("<")) return add(Operator::Less, left, sum());
    if (accept("<=")) return add(Operator::LessEqual, left, sum());
    if (accept(">")) return add(Operator::Less, sum(), left);
    if (accept(">=")) return add(Operator::LessEqual, sum(), left);
    if (!accept("in")) return left;
    expect("(");
    NodeId any = add(Operator::Equal, left, listedValue(left));
    while (!accept(")"))
      any = add(Operator::Or, any, add(Operator::Equal, left, listedValue(left)));
    return any;
  }

  [[nodiscard]] const std::vector<std::string>* wordsOf(NodeId id) const {
    const Expression::Node& node = result_.nodes_[id];
    if (node.op != Operator::Read || result_.variables_[node.left].words.empty()) return nullptr;
    return &result_.variables_[node.left].words;
  }

  /// What a variable is compared with: one of its words, or another expression.
  NodeId valueLike(NodeId other) {
    return wordsOf(other) != nullptr && !rest_.starts_with('.') ? listedValue(other) : sum();
  }

  NodeId listedValue(NodeId other) {
    const std::vector<std::string>* words = wordsOf(other);
    if (words == nullptr) return primary();
    const auto found = std::ranges::find(*words, lowerCase(token_), lowerCase);
    if (found == words->end()) expected(fmt::format("one of {}", fmt::join(*words, ", ")));
    advance();
    return add(Operator::Literal, found - words->begin());
  }

  NodeId sum() {
    NodeId left = product();
    while (token_ == "+" || token_ == "-") {
      const Operator op = advance() == "+" ? Operator::Add : Operator::Subtract;
      left = add(op, left, product());
    }
    return left;
  }

  NodeId product() {
    NodeId left = primary();
    while (token_ == "*" || token_ == "%" || token_ == "/") {
      const Operator op = std::array{Operator::Multiply, Operator::Remainder,
                                     Operator::Divide}[std::string_view("*%/").find(advance())];
      left = add(op, left, primary());
    }
    return left;
  }

  NodeId primary() {
    if (accept("(")) {
      const NodeId inner = disjunction();
      expect(")");
      return inner;
    }
    const std::string name = word();
    if (const auto number = parseNumber<std::int32_t>(name)) return add(Operator::Literal, *number);
    if (accept(".")) return variable(word(), {name});
    if (!accept("(")) return variable(name, {});
    if (name == "ceil" || name == "min") {
      const NodeId first = sum();
      expect(",");
      const NodeId second = sum();
      expect(")");
      return add(name == "min" ? Operator::Min : Operator::Ceil, first, second);
    }
    std::vector<std::string> arguments{word()};
    while (accept(",")) arguments.push_back(word());
    expect(")");
    return variable(name, arguments);
  }

  NodeId variable(const std::string& name, const std::vector<std::string>& arguments) {
    std::optional<Variable> found = resolve_(name, arguments);
    if (!found) {
      declined_ = true;
      return add(Operator::Literal, 0);
    }
    auto& variables = result_.variables_;
    const std::int64_t index =
        std::ranges::find(variables, found->spelling, &Variable::spelling) - variables.begin();
    if (index == std::ssize(variables)) variables.push_back(std::move(*found));
    return add(Operator::Read, index);
  }

  std::string_view rest_;
  std::string_view token_;
  const Expression::Resolver& resolve_;
  Expression result_;
  bool declined_ = false;
};

std::optional<Expression> Expression::parse(std::string_view text, const Resolver& resolve) {
  return ExpressionParser(text, resolve).parse();
}

std::int64_t Expression::apply(Operator op, std::int64_t a, std::int64_t b) {
  if (op == Operator::Or && b == 1) return 1;
  if (op == Operator::And && b == 0) return 0;
  if (a == kUnknown || b == kUnknown) return kUnknown;
  switch (op) {
    case Operator::Equal: return a == b ? 1 : 0;
    case Operator::NotEqual: return a != b ? 1 : 0;
    case Operator::Less: return a < b ? 1 : 0;
    case Operator::LessEqual: return a <= b ? 1 : 0;
    case Operator::Add: return plus(a, b);
    case Operator::Subtract: return plus(a, -b);
    case Operator::Multiply: return times(a, b);
    case Operator::Remainder: return b > 0 ? a % b : kUnknown;
    case Operator::Divide: return b > 0 ? a / b : kUnknown;
    case Operator::Min: return std::min(a, b);
    case Operator::Ceil: return b > 0 ? ceilDiv(saturated(a), saturated(b)) : kUnknown;
    default: return b;  // `or` and `and`, when the left side has not settled it
  }
}

}  // namespace tilecert::spec
