#pragma once

#include <unordered_map>

#include "targets/pisa/module.hpp"

namespace tilecert::targets::pisa {

/// A name with any prefix and dots, a number, a string, or one mark. The last one is empty.
struct Token {
  std::string_view text;
  SourcePosition position;

  [[nodiscard]] bool isNumber() const;
  /// Fails with `expected <what>, found <this>`.
  [[noreturn]] void reject(std::string_view what, std::string_view rule = "pisa.syntax") const;
};

/// A cursor over the tokens of a text, which must outlive it. All failures are `ProgramError`s.
class Tokens {
 public:
  explicit Tokens(std::string_view text);

  [[nodiscard]] const Token& peek(std::ptrdiff_t ahead = 0) const;
  const Token& take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  /// A name that starts with `prefix`, which may be empty.
  const Token& name(std::string_view prefix);
  /// A whole number within the bounds.
  std::size_t number(std::size_t least, std::size_t most);
  std::size_t alignment();
  /// Past the `{` that comes next, and its `}`.
  void skipBraces();

  std::size_t place = 0;

 private:
  std::vector<Token> tokens_;
  /// From the place of a `{` to that of its `}`.
  std::unordered_map<std::size_t, std::size_t> closingBraces_;
};

/// A decimal, sign-extended, or a hexadecimal number.
std::optional<Word> integerOf(std::string_view text);

/// The bits of an immediate of a type. Fails if it does not fit.
Word immediateOf(const Token& token, Type type);

}  // namespace tilecert::targets::pisa
