#include "targets/pisa/scope.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace tilecert::targets::pisa {
namespace {

constexpr std::size_t kMostSlots = 1 << 16;

std::optional<Register> specialNamed(std::string_view name) {
  static const std::map<std::string_view, Register> all{
      {"%localid", {kLocalId, {32, 3}}},
      {"%localsize", {kLocalSize, {32, 3}}},
      {"%enqueuedlocalsize", {kLocalSize, {32, 3}}},
      {"%groupid", {kGroupId, {32, 3}}},
      {"%groupcount", {kGroupCount, {32, 3}}},
      {"%globalsize", {kGlobalSize, {64, 3}}},
      {"%globaloffset", {kGlobalOffset, {64, 3}}},
      {"%laneid", {kLaneId, {32}}},
      {"%subgroupsize", {kSubgroupSize, {32}}},
      {"%workdim", {kWorkDim, {32}}},
      {"%printfbuffer", {kPrintfBuffer, {64}}},
      {"%activemask", {kActiveMask, {32}}}};
  const auto found = all.find(name);
  return found == all.end() ? std::nullopt : std::optional(found->second);
}

Operand swizzled(Operand whole, std::string_view swizzle, const Token& token) {
  const int count = static_cast<int>(swizzle.size());
  const std::size_t first = std::string_view("xyzw").find(swizzle);
  const bool isKnown = first != std::string_view::npos && count % 3 != 0 && first % count == 0;
  if (!isKnown || whole.shape.count == 1 || static_cast<int>(first) + count > whole.shape.count ||
      (whole.kind == Operand::Special && count > 1))
    token.reject(fmt::format("a swizzle that {} has", spell(whole.shape)), "pisa.operand");
  whole.slot += first;
  whole.shape.count = count;
  whole.isSwizzled = true;
  return whole;
}

}  // namespace

void Scopes::declare(const std::string& name, SourcePosition position, const Operand& operand) {
  if (specialNamed(name) || !scopes_.back().emplace(name, operand).second)
    Token{name, position}.reject("a name that this scope does not have yet", "pisa.redeclared");
}

std::optional<Operand> Scopes::findExactly(std::string_view name, SourcePosition position) {
  for (std::size_t level = scopes_.size(); level-- > 0;) {
    if (const auto found = scopes_[level].find(name); found != scopes_[level].end())
      return found->second;
  }
  if (const auto special = specialNamed(name)) return Operand{*special, Operand::Special};
  const auto symbol = symbols_.find(name);
  if (symbol == symbols_.end()) return std::nullopt;
  const auto [isFunction, index] = symbol->second;
  if (!isFunction) return addressOfSymbol(symbol->first, module_.variables[index].space, position);
  const Function& function = module_.functions[index];
  if (function.isKernel)
    Token{name, position}.reject("a function, since only the host starts a kernel", "pisa.call");
  Operand operand = addressOfSymbol(function.name, Space::Generic, position);
  operand.kind = Operand::Function;
  operand.signature = &function.signature;
  return operand;
}

Operand Scopes::find(const Token& token) {
  if (const auto whole = findExactly(token.text, token.position)) {
    if (whole->kind == Operand::Special && whole->shape.count > 1)
      token.reject("one element of a special register, such as .x", "pisa.operand");
    return *whole;
  }
  if (!token.text.starts_with('%') && !token.text.starts_with('@')) token.reject("an operand");
  const std::size_t dot = token.text.rfind('.');
  const auto vector = findExactly(token.text.substr(0, dot), token.position);
  if (!vector) token.reject("a name that is declared in this scope", "pisa.undeclared");
  return swizzled(*vector, token.text.substr(dot + 1), token);
}

Register Scopes::allocate(Shape shape, SourcePosition position) {
  std::vector<Word>& frame = function_.frame;
  if (frame.size() > kMostSlots) {
    spec::fail(position, std::string(kNotModelled),
               fmt::format("a function can have {} register elements at most", kMostSlots));
  }
  const auto slot = static_cast<Slot>(frame.size());
  frame.resize(slot + shape.slots(), kUnwritten & maskOf(shape.bits));
  return {slot, shape};
}

Slot Scopes::constant(Word value) {
  const auto [entry, isNew] = constants_.emplace(value, function_.frame.size());
  if (isNew) function_.frame.push_back(value);
  return entry->second;
}

Operand Scopes::addressOfSymbol(const std::string& symbol, Space space, SourcePosition position) {
  const Register address = allocate({addressBitsOf(space)}, position);
  function_.relocations.push_back({address.slot, symbol, position});
  return {address, Operand::Variable, space};
}

std::string spell(Shape shape) {
  if (shape.bits <= 1) return shape.bits == 0 ? "void" : "a predicate";
  return shape.count == 1 ? fmt::format(".{}b", shape.bits)
                          : fmt::format(".v{}.{}b", shape.count, shape.bits);
}

std::string spell(const Signature& signature) {
  std::vector<std::string> parameters;
  parameters.reserve(signature.parameters.size());
  for (const Shape shape : signature.parameters) parameters.push_back(spell(shape));
  return fmt::format("{} ({})", spell(signature.result), fmt::join(parameters, ", "));
}

}  // namespace tilecert::targets::pisa
