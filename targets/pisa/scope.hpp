#pragma once

#include <map>

#include "targets/pisa/tokens.hpp"

namespace tilecert::targets::pisa {

/// What a name, or an immediate, stands for in a body.
struct Operand : Register {
  enum Kind : std::uint8_t { Writable, Special, Immediate, Variable, Function, Parameter };
  Kind kind = Writable;
  /// Of a variable or a parameter.
  Space space = Space::Generic;
  /// Of a function.
  const Signature* signature = nullptr;
  bool isSwizzled = false;
};

/// An index into a module's functions or variables.
struct SymbolEntry {
  bool isFunction = false;
  std::size_t index = 0;
};
using SymbolTable = std::map<std::string, SymbolEntry, std::less<>>;

/// The names of one body, and the slots that they get in its frame.
class Scopes {
 public:
  Scopes(const Module& module, const SymbolTable& symbols, Function& function)
      : module_(module), symbols_(symbols), function_(function) {}

  void enter() { scopes_.emplace_back(); }
  void leave() { scopes_.pop_back(); }
  [[nodiscard]] std::size_t depth() const { return scopes_.size(); }

  /// Fails if the innermost scope has the name.
  void declare(const std::string& name, SourcePosition position, const Operand& operand);
  /// A register with any swizzle, a variable or a function. Fails if there is none.
  Operand find(const Token& token);

  Register allocate(Shape shape, SourcePosition position);
  Slot constant(Word value);
  /// The linker fills in its slot.
  Operand addressOfSymbol(const std::string& symbol, Space space, SourcePosition position);

 private:
  std::optional<Operand> findExactly(std::string_view name, SourcePosition position);

  const Module& module_;
  const SymbolTable& symbols_;
  Function& function_;
  std::vector<std::map<std::string, Operand, std::less<>>> scopes_;
  std::map<Word, Slot> constants_;
};

/// `.v4.32b`, `.16b`, `a predicate` or `void`.
std::string spell(Shape shape);
std::string spell(const Signature& signature);

}  // namespace tilecert::targets::pisa
