#include "targets/pisa/decoder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace tilecert::targets::pisa {
namespace {

constexpr Shape kPredicate{1};

/// What an operand's size, as forms spell it, stands for.
Type typeOfSize(const Opcode& opcode, std::string_view size) {
  const Instruction& how = opcode.instruction;
  const auto integer = [](int bits, int lanes = 1) {
    return Type{static_cast<std::uint8_t>(bits), 0, false, static_cast<std::uint8_t>(lanes)};
  };
  if (size == "t" || size.empty()) return how.type;
  if (size == "o") return how.to;
  if (size == "w") return integer(2 * how.type.bits);
  if (size == "V" || size == "*") return integer(how.type.bits, opcode.vectorCount);
  return integer(size == "A" ? addressBitsOf(how.space) : std::stoi(std::string(size)));
}

Operand laneOf(Operand operand, Slot lane) {
  if (operand.shape.count > 1) operand.slot += lane;
  return operand;
}

}  // namespace

void Decoder::label() {
  const int lineBefore = tokens_.peek(-1).position.line;
  const Token& name = tokens_.name("");
  tokens_.expect(":");
  if (lineBefore == name.position.line || tokens_.peek().position.line == name.position.line)
    name.reject("a label to have a line of its own", "pisa.label");
  if (!labels_.emplace(name.text, function_.code.size()).second)
    name.reject("a label that this function does not have yet", "pisa.redeclared");
  endsInReturn_ = false;
}

Operand Decoder::named(const Token& token) {
  const Operand found = scopes_.find(token);
  if (found.kind == Operand::Special && found.slot == kActiveMask) {
    function_.code.push_back(
        {.action = Action::ActiveMask, .result = kActiveMask, .position = token.position});
  }
  return found;
}

Operand Decoder::value(char role, Shape wanted, Type type, bool mayRepack) {
  const Token& token = tokens_.take();
  if (token.isNumber()) {
    if (role != 's' || wanted.count > 1) token.reject("a register", "pisa.operand");
    const Word low = immediateOf(token, type);
    if (wanted.bits <= 64) return {{scopes_.constant(low), wanted}, Operand::Immediate};
    const Register both = scopes_.allocate(wanted, token.position);
    function_.frame[both.slot] = low;
    function_.frame[both.slot + 1] = token.text.starts_with('-') && low != 0 ? ~Word{0} : 0;
    return {both, Operand::Immediate};
  }
  const Operand found = named(token);
  if (found.kind > (role == 'd' ? Operand::Writable : Operand::Special))
    token.reject(role == 'd' ? "a register that can be written" : "a register", "pisa.operand");
  const bool repacks = mayRepack && found.isSwizzled;
  if (found.isSwizzled && found.shape.count > 1 && !mayRepack)
    token.reject("a swizzle of several elements only in mov", "pisa.operand");
  if (repacks ? found.shape.bits * found.shape.count != wanted.bits : found.shape != wanted) {
    spec::fail(token.position, "pisa.operand",
               fmt::format("expected {}, found {}, which is {}", spell(wanted), token.text,
                           spell(found.shape)));
  }
  return found;
}

void Decoder::address(Space space, std::vector<Operand>& operands) {
  tokens_.expect("[");
  const Token& token = tokens_.take();
  if (token.isNumber()) token.reject("a register or a variable", "pisa.operand");
  const Operand base = named(token);
  const int bits = addressBitsOf(space);
  const bool isRegister = base.kind <= Operand::Special && space != Space::Param;
  if (isRegister ? base.shape != Shape{bits}
                 : base.space != space || base.kind == Operand::Function) {
    token.reject(space == Space::Param
                     ? "a parameter of this kernel"
                     : fmt::format("a {} variable, or a register of {} bits", nameOf(space), bits),
                 "pisa.space");
  }
  operands.push_back(base);
  const Type offset{static_cast<std::uint8_t>(space == Space::Param ? 32 : bits)};
  operands.push_back(tokens_.accept("+") ? value('s', {offset.bits}, offset)
                                         : Operand{{scopes_.constant(0)}, Operand::Immediate});
  tokens_.expect("]");
}

Operand Decoder::symbol(const Opcode& opcode, bool isAddrof) {
  const Token& token = tokens_.name("@");
  const Operand found = named(token);
  const Instruction& how = opcode.instruction;
  if (isAddrof && found.shape.bits != how.type.bits)
    token.reject(fmt::format("a symbol whose address has {} bits", how.type.bits), "pisa.space");
  if (!isAddrof && found.space != how.space)
    token.reject(fmt::format("a {} variable", nameOf(how.space)), "pisa.space");
  return found;
}

void Decoder::operand(const Opcode& opcode, const std::string& word,
                      std::vector<Operand>& operands) {
  char role = word[0];
  const Token& next = tokens_.peek();
  if (role == 'm') return address(opcode.instruction.space, operands);
  if (role == '@' || (role == 'v' && next.text.starts_with('@')))
    return operands.push_back(symbol(opcode, role == '@'));
  const Type type = typeOfSize(opcode, std::string_view(word).substr(1));
  Shape wanted{type.bits, type.lanes};
  if (role == 'c' && tokens_.accept("!")) {
    std::swap(operands[1], operands[2]);
    wanted = kPredicate;
  } else if ((role == 'c' || role == 'C') && !next.isNumber()) {
    if (role == 'C') wanted = {32};
    if (scopes_.find(next).shape == kPredicate) wanted = kPredicate;
  } else if (word.ends_with('*') && !next.isNumber()) {
    wanted.count = std::max(scopes_.find(next).shape.count, 2);
  }
  if (role == 'C') role = 'd';
  operands.push_back(value(role, wanted, type, opcode.instruction.action == Action::Move));
}

void Decoder::instruction() {
  const Opcode opcode = opcodeOf(tokens_.name(""));
  Instruction how = opcode.instruction;
  endsInReturn_ = how.action == Action::Return && !opcode.has("cond");
  std::vector<Operand> operands;
  for (const std::string& word : opcode.operands) {
    if (!operands.empty()) tokens_.expect(",");
    operand(opcode, word, operands);
  }
  switch (how.action) {
    case Action::Goto:
    case Action::Call:
    case Action::Return: control(opcode); break;
    case Action::Nothing: break;
    case Action::Barrier: function_.code.push_back(how); break;
    case Action::Compute:
    case Action::Reduce: appendLanes(how, operands); break;
    case Action::Move:
      if (operands[1].kind == Operand::Immediate && operands[0].shape.count > 1)
        tokens_.peek(-1).reject("a register to move into a vector", "pisa.operand");
      appendMove(how, operands[0], operands[1]);
      break;
    case Action::Part: appendPart(opcode, operands); break;
    case Action::PackTwo:
      how.action = Action::Compute;
      for (const Slot lane : {0, 1})
        append(how, std::array{laneOf(operands[0], lane), operands[1 + lane]});
      break;
    case Action::AddWithCarry: {
      // Either result may also be a source, so the carry waits aside.
      how.action = Action::Compute;
      const Operand carry{scopes_.allocate(kPredicate, how.position)};
      const Operand carryOut = std::exchange(operands[1], carry);
      how.formula = formulaNamed("carry");
      append(how, std::span(operands).subspan(1));
      operands[1] = operands[0];
      how.formula = opcode.instruction.formula;
      append(how, std::span(operands).subspan(1));
      appendMove(how, carryOut, carry);
      break;
    }
    default:
      // The stored register takes the place of a result.
      if (how.action == Action::Store) std::ranges::rotate(operands, operands.end() - 1);
      how.type.lanes = how.type.bits == 128 ? 2 : opcode.vectorCount;
      append(how, operands);
  }
  tokens_.expect(";");
}

void Decoder::append(Instruction how, std::span<const Operand> operands) {
  how.result = operands[0].slot;
  how.resultMask = maskOf(operands[0].shape.bits);
  for (std::size_t index = 0; index < how.sources.size(); ++index)
    how.sources[index] =
        index + 1 < operands.size() ? operands[index + 1].slot : scopes_.constant(0);
  function_.code.push_back(how);
}

void Decoder::appendLanes(Instruction how, std::span<const Operand> operands) {
  const bool isPackedShift = operands.size() == 3 && operands[2].shape.count < how.type.lanes;
  for (Slot lane = 0; lane < how.type.lanes; ++lane) {
    std::vector<Operand> ofLane;
    for (const Operand& each : operands) ofLane.push_back(laneOf(each, lane));
    if (isPackedShift) how.immediate = lane;
    append(how, ofLane);
  }
}

void Decoder::appendMove(Instruction how, Register to, Register from) {
  const auto slotsOf = [](Shape shape) {
    return Type{static_cast<std::uint8_t>(shape.slotBits()), 0, false,
                static_cast<std::uint8_t>(shape.slots())};
  };
  how.to = slotsOf(to.shape);
  how.type = slotsOf(from.shape);
  how.action = how.to.lanes == 1 && how.type.lanes == 1 ? Action::Compute : Action::Repack;
  how.formula = formulaNamed("mov");
  append(how, std::array{Operand{to}, Operand{from}});
}

void Decoder::appendPart(const Opcode& opcode, std::span<const Operand> operands) {
  const Instruction& how = opcode.instruction;
  std::array<Register, 2> sides{operands[0], operands[1]};
  Register& whole = sides[opcode.mnemonic == "insert" ? 0 : 1];
  const int first = static_cast<int>(how.immediate);
  if (operands[0].isSwizzled || operands[1].isSwizzled)
    spec::fail(how.position, "pisa.operand", "expected operands without a swizzle");
  if (first % opcode.vectorCount != 0 || first + opcode.vectorCount > whole.shape.count) {
    spec::fail(
        how.position, "pisa.operand",
        fmt::format("expected an index that is a multiple of {} and stays inside {}, found {}",
                    opcode.vectorCount, spell(whole.shape), first));
  }
  whole = {whole.slot + first, {32, opcode.vectorCount}};
  appendMove(how, sides[0], sides[1]);
}

/// A conditional call or return is a jump over the plain one.
void Decoder::control(const Opcode& opcode) {
  const Instruction& how = opcode.instruction;
  const bool isConditional = opcode.has("cond");
  Instruction jump{.action = Action::Goto, .position = how.position};
  jump.negated = isConditional && tokens_.accept("!");
  jump.sources[0] = isConditional ? value('r', kPredicate, {}).slot : scopes_.constant(1);
  if (isConditional && how.action != Action::Return) tokens_.expect(",");
  std::vector<Instruction>& code = function_.code;
  const std::size_t place = code.size();
  if (how.action == Action::Goto) {
    jumps_.emplace_back(place, tokens_.name(""));
    return code.push_back(jump);
  }
  jump.negated = !jump.negated;
  if (isConditional) code.push_back(jump);
  if (how.action == Action::Call) {
    call(how);
  } else {
    giveBack(how, isConditional);
  }
  if (isConditional) code[place].immediate = code.size();
}

void Decoder::call(Instruction how) {
  const auto anyRegister = [&](char role) {
    const Token& next = tokens_.peek();
    const Shape shape = next.isNumber() ? Shape{32} : scopes_.find(next).shape;
    if (shape == kPredicate) next.reject("a register that is no predicate", "pisa.call");
    return value(role, shape, {});
  };
  CallSite site;
  if (!tokens_.accept("void")) {
    const Operand result = anyRegister('d');
    how.result = result.slot;
    site.signature.result = result.shape;
  }
  tokens_.expect(",");
  const Token& name = tokens_.peek();
  const Operand callee = name.text.starts_with('@') ? named(tokens_.take()) : value('r', {64}, {});
  if (callee.kind == Operand::Variable) name.reject("a function", "pisa.call");
  tokens_.expect("(");
  while (!tokens_.accept(")")) {
    if (!site.arguments.empty()) tokens_.expect(",");
    const Operand argument = anyRegister('r');
    site.arguments.push_back(argument.slot);
    site.signature.parameters.push_back(argument.shape);
  }
  if (callee.signature != nullptr && *callee.signature != site.signature) {
    spec::fail(name.position, "pisa.call",
               fmt::format("expected a call of {} as {}, found {}", name.text,
                           spell(*callee.signature), spell(site.signature)));
  }
  how.sources[0] = callee.slot;
  how.immediate = function_.calls.size();
  function_.calls.push_back(std::move(site));
  function_.code.push_back(how);
}

void Decoder::giveBack(Instruction how, bool hasComma) {
  const Shape result = function_.signature.result;
  if ((result.bits == 0) != (tokens_.peek().text == ";")) {
    tokens_.peek().reject(result.bits == 0 ? "no value to return" : "a value to return",
                          "pisa.return");
  }
  if (result.bits != 0) {
    if (hasComma) tokens_.expect(",");
    how.sources[0] = value('s', result, {static_cast<std::uint8_t>(result.bits)}).slot;
  }
  function_.code.push_back(how);
}

void Decoder::finish(const Token& closingBrace) {
  for (const auto& [place, name] : jumps_) {
    const auto found = labels_.find(name.text);
    if (found == labels_.end()) name.reject("a label of this function", "pisa.label");
    function_.code[place].immediate = found->second;
  }
  if (endsInReturn_) return;
  if (function_.signature.result.bits != 0)
    closingBrace.reject("a function with a result to end in return", "pisa.return");
  function_.code.push_back({.action = Action::Return, .position = closingBrace.position});
}

}  // namespace tilecert::targets::pisa
