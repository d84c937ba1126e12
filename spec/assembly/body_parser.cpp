#include <fmt/format.h>

#include <utility>

#include "spec/assembly/body_parser.hpp"
#include "spec/assembly/literals.hpp"
#include "spec/core/suggestion.hpp"
#include "spec/core/text.hpp"
#include "spec/program/arithmetic.hpp"

namespace tilecert::spec {
namespace {

constexpr int kLimitNesting = 200;
constexpr std::int64_t kLimitResults = 4096;

/// Operations of the assembler that have no page in the manual.
constexpr auto kAssemblerOperations = std::to_array<std::string_view>(
    {"addptr", "bind_tile", "bitcast", "comm_*", "declare_*", "eventid_array_*", "get_*",
     "*_scalar", "pointer_cast", "print", "subview", "t?etval", "trap"});

}  // namespace

void BodyParser::mismatch(const std::string& expected, const Type& found) const {
  fail(statement_.position, "structure.type",
       fmt::format("expected {}, found {}", expected, spell(found)));
}

ValueId BodyParser::addUnnamed(std::string_view stem, const Type& type) {
  std::string name = fmt::format("{}.{}", stem, function_.values.size());
  while (!everUsed_.insert(name).second) name += "_";
  return function_.addValue(name, type);
}

ValueId BodyParser::define(std::string_view name, const Type& type) {
  if (visible_.contains(std::string(name))) {
    fail(statement_.position, "structure.value", fmt::format("%{} is defined twice", name));
  }
  // `%r#1` can be used but not defined, so it is given a name that can be printed.
  const bool printable = name.find('#') == std::string_view::npos;
  const ValueId value =
      printable ? function_.addValue(std::string(name), type) : addUnnamed("result", type);
  everUsed_.emplace(name);
  visible_.emplace(name, value);
  scope_.emplace_back(name);
  return value;
}

ValueId BodyParser::defineResult(const Type& type) {
  const std::vector<std::string> names = std::exchange(statement_.resultNames, {});
  if (names.size() > 1)
    fail(statement_.position, "structure.operands",
         fmt::format("expected 1 result, found {}", names.size()));
  return names.empty() ? addUnnamed("unused", type) : define(names[0], type);
}

ValueId BodyParser::addConstant(const Scalar& literal) {
  const ValueId value = addUnnamed("c", literal.dtype);
  constants_[value] = literal.integer;
  statement_.block->operations.push_back({.kind = OpKind::Constant,
                                          .results = {value},
                                          .literal = literal,
                                          .position = statement_.position});
  return value;
}

BodyParser::Use BodyParser::parseUse() {
  Use use{cursor_.position()};
  if (cursor_.atNumber()) {
    use.immediate = cursor_.number();
  } else {
    use.name = cursor_.name('%');
  }
  return use;
}

std::vector<BodyParser::Use> BodyParser::parseUses() {
  std::vector<Use> uses{parseUse()};
  while (cursor_.accept(",")) uses.push_back(parseUse());
  return uses;
}

ValueId BodyParser::resolve(const Use& use, const std::optional<Type>& stated) {
  if (use.name.empty()) {
    const DType* dtype = stated ? std::get_if<DType>(&*stated) : nullptr;
    const auto literal = dtype == nullptr ? std::nullopt : parseLiteral(use.immediate, *dtype);
    if (!literal) {
      fail(use.position, "syntax.literal",
           fmt::format("expected a value of type {}, found {}", stated ? spell(*stated) : "tile",
                       use.immediate));
    }
    return addConstant(*literal);
  }
  auto found = visible_.find(std::string(use.name));
  if (found == visible_.end()) found = visible_.find(std::string(use.name) + "#0");
  if (found == visible_.end()) {
    if (!loose_ || !stated || everUsed_.contains(std::string(use.name))) {
      fail(use.position, "structure.value", fmt::format("%{} is not defined here", use.name));
    }
    function_.body.arguments.push_back(define(use.name, *stated));
    return function_.body.arguments.back();
  }
  if (const Type& actual = function_.typeOf(found->second); stated && actual != *stated) {
    fail(use.position, "structure.type",
         fmt::format("expected %{} to be {}, found {}", use.name, spell(*stated), spell(actual)));
  }
  return found->second;
}

ValueId BodyParser::parseValue(const Type& type) { return resolve(parseUse(), type); }

std::vector<ValueId> BodyParser::resolveAll(const std::vector<Use>& uses,
                                            const std::vector<Type>& types) {
  if (uses.size() != types.size()) {
    fail(statement_.position, "structure.operands",
         fmt::format("expected a type for each of {} values, found {}", uses.size(), types.size()));
  }
  std::vector<ValueId> values;
  values.reserve(uses.size());
  for (std::size_t index = 0; index < uses.size(); ++index)
    values.push_back(resolve(uses[index], types[index]));
  return values;
}

std::vector<ValueId> BodyParser::parseTypedValues() {
  if (cursor_.peek() != '%') return {};
  const std::vector<Use> uses = parseUses();
  cursor_.expect(":");
  return resolveAll(uses, parseTypes());
}

std::vector<Type> BodyParser::parseTypes() {
  std::vector<Type> types;
  if (cursor_.accept("(")) {
    cursor_.list(")", [&] { types.push_back(parseType()); });
    return types;
  }
  types.push_back(parseType());
  while (cursor_.accept(",")) types.push_back(parseType());
  return types;
}

std::vector<BodyParser::BlockArgument> BodyParser::parseArguments() {
  std::vector<BlockArgument> arguments;
  cursor_.expect("(");
  cursor_.list(")", [&] {
    const std::string_view name = cursor_.name('%');
    cursor_.expect(":");
    arguments.push_back({name, parseType()});
    if (cursor_.peek() == '{') cursor_.attributes();
    cursor_.skipLocation();
  });
  return arguments;
}

Block BodyParser::parseRegion(const std::vector<BlockArgument>& arguments) {
  if (++depth_ > kLimitNesting) {
    throw NotModelled(cursor_.position(),
                      fmt::format("regions nest more than {} deep", kLimitNesting));
  }
  const std::size_t outerNames = scope_.size();
  Block block;
  cursor_.expect("{");
  std::vector<BlockArgument> labelled;
  if (cursor_.peek() == '^') {
    cursor_.name('^');
    if (cursor_.peek() == '(') labelled = parseArguments();
    cursor_.expect(":");
  }
  for (const auto& [name, type] : arguments) block.arguments.push_back(define(name, type));
  for (const auto& [name, type] : labelled) block.arguments.push_back(define(name, type));
  Statement outer = std::exchange(statement_, {&block});
  while (!cursor_.accept("}")) parseStatement();
  statement_ = std::move(outer);
  for (; scope_.size() > outerNames; scope_.pop_back()) {
    visible_.erase(scope_.back());
    groups_.erase(scope_.back());
  }
  --depth_;
  return block;
}

void BodyParser::parseFunction() {
  statement_.position = function_.position;
  const std::vector<BlockArgument> arguments = parseArguments();
  if (cursor_.accept("->")) function_.resultTypes = parseTypes();
  if (cursor_.acceptWord("attributes")) function_.attributes = cursor_.attributes();
  function_.body = parseRegion(arguments);
  finishBlock(function_.body, OpKind::Return, function_.resultTypes);
}

void BodyParser::parseLooseStatements() {
  loose_ = true;
  statement_.block = &function_.body;
  while (!cursor_.atEnd()) parseStatement();
  finishBlock(function_.body, OpKind::Return, {});
}

std::vector<std::string> BodyParser::parseResultNames() {
  std::vector<std::string> names;
  if (cursor_.peek() != '%') return names;
  cursor_.list("=", [&] {
    const std::string name(cursor_.name('%'));
    if (!cursor_.accept(":")) return names.push_back(name);
    const std::int64_t count = cursor_.integer(kLimitResults);
    if (std::ssize(names) + count > kLimitResults) {
      throw NotModelled(cursor_.position(),
                        fmt::format("an operation can have {} results at most", kLimitResults));
    }
    for (std::int64_t index = 0; index < count; ++index)
      names.push_back(fmt::format("{}#{}", name, index));
  });
  return names;
}

void BodyParser::parseStatement() {
  statement_.resultNames = parseResultNames();
  statement_.position = cursor_.position();
  Operation operation{.position = statement_.position};
  if (cursor_.accept("\"pto.make_group\"")) return parseGroup();
  if (cursor_.peek() == '"')
    throw NotModelled(operation.position, "MLIR's generic form is not modelled");
  if (cursor_.acceptWord("pto.vecscope")) return parseVectorScope();
  if (cursor_.acceptWord("memref.dealloc")) {
    parseTypedValues();
    return cursor_.skipLocation();
  }
  const std::vector<Type> types = parseOperation(cursor_.word("an operation or '}'"), operation);
  cursor_.skipLocation();
  cursor_.accept(";");
  if (!statement_.resultNames.empty() && statement_.resultNames.size() != types.size()) {
    fail(operation.position, "structure.operands",
         fmt::format("expected {} results, found {}", types.size(), statement_.resultNames.size()));
  }
  for (std::size_t index = 0; index < types.size(); ++index) {
    operation.results.push_back(statement_.resultNames.empty()
                                    ? addUnnamed("unused", types[index])
                                    : define(statement_.resultNames[index], types[index]));
  }
  if (operation.kind == OpKind::Constant)
    constants_[operation.results[0]] = operation.literal.integer;
  statement_.block->operations.push_back(std::move(operation));
}

std::vector<Type> BodyParser::parseOperation(std::string_view name, Operation& operation) {
  if (name == "arith.constant") return {parseConstant(operation)};
  if (name.starts_with("arith.")) {
    operation.arithmetic = findArithmetic(name.substr(6));
    if (operation.arithmetic != nullptr) return {parseArithmetic(operation)};
  }
  if (name == "scf.for") return parseFor(operation);
  if (name == "scf.if") return parseIf(operation);
  if (name == "scf.while") return parseWhile(operation);
  if (name == "func.call" || name == "call") return parseCall(operation);
  if (name == "scf.condition") {
    operation.kind = OpKind::Condition;
    cursor_.expect("(");
    operation.operands = {parseValue(DType::I1)};
    cursor_.expect(")");
    std::ranges::copy(parseTypedValues(), std::back_inserter(operation.operands));
    return {};
  }
  if (name == "scf.yield" || name == "func.return" || name == "return") {
    operation.kind = name == "scf.yield" ? OpKind::Yield : OpKind::Return;
    operation.operands = parseTypedValues();
    return {};
  }
  if (name == "memref.alloc") return {parseMemrefAllocation(operation)};
  return parseTileOperation(name, operation);
}

std::vector<Type> BodyParser::parseTileOperation(std::string_view name, Operation& operation) {
  std::string mnemonic = lowerCase(name.substr(name.starts_with("pto.") ? 4 : 0));
  std::ranges::replace(mnemonic, '.', '_');
  statement_.name = mnemonic;
  statement_.attributes.clear();
  if (const Instruction* shared = instructionWithCompany())
    return parseWithCompany(*shared, operation);
  if (mnemonic == "declare_tile") return {parseDeclaredTile(operation, {})};
  if (const Instruction* known = tables_.findInstruction(mnemonic);
      known == nullptr || known->surface != "tile") {
    if (std::optional<std::vector<Type>> results = parseCoordination(operation)) return *results;
  }
  // Words after a dot may name a form or a mode, as in `mgather.row.clamp`.
  const Instruction* instruction = tables_.findInstruction(mnemonic);
  for (std::size_t dots = std::ranges::count(name.substr(name.size() - mnemonic.size()), '.');
       instruction == nullptr && dots > 0; --dots) {
    mnemonic.resize(name.substr(name.size() - statement_.name.size(), mnemonic.size()).rfind('.'));
    instruction = tables_.findInstruction(mnemonic);
  }
  if (instruction == nullptr || !instruction->modelled()) refuse(name, operation.position);
  operation.form = instruction->forms.front();
  if (inVectorScope_ != (mnemonic == "tile_buf_addr")) {
    fail(operation.position, "structure.scope",
         inVectorScope_
             ? fmt::format("expected no tile instruction inside pto.vecscope, found {}", name)
             : "expected tile_buf_addr inside pto.vecscope, found it outside");
  }
  if (mnemonic == "subset") return {parseSubset(operation)};
  if (mnemonic.starts_with("get_tensor_view") || mnemonic == "tensor_view_addr" ||
      mnemonic == "tile_buf_addr")
    return {parseQuery(operation)};
  if (mnemonic == "tsync") {
    parseEventWait(operation);
    return {};
  }
  if (mnemonic == "alloc_tile") return {parseAllocTile(operation)};
  if (mnemonic == "tassign") return parseAssign(operation);
  if (mnemonic == "make_tensor_view" || mnemonic == "partition_view") {
    operation.kind = mnemonic == "partition_view" ? OpKind::Partition : OpKind::MakeView;
    return {parseView(operation)};
  }
  if (mnemonic != "set_validshape") return parseInstruction(*instruction, operation);
  parseSetValidShape(operation);
  return {};
}

void BodyParser::refuse(std::string_view name, SourcePosition position) const {
  std::string mnemonic(name.substr(name.starts_with("pto.") ? 4 : 0));
  const bool otherDialect = !name.starts_with("pto.") && name.find('.') != std::string_view::npos;
  std::ranges::replace(mnemonic, '.', '_');
  const auto matches = [&](std::string_view pattern) {
    return matchesGlob(std::string(pattern), mnemonic);
  };
  if (otherDialect || tables_.findInstruction(mnemonic) != nullptr ||
      std::ranges::any_of(kAssemblerOperations, matches)) {
    throw NotModelled(position, fmt::format("{} is not modelled", name));
  }
  fail(position, "syntax.operation",
       fmt::format("expected an operation, found '{}'{}", name,
                   didYouMean(mnemonic, tables_.instructions(), &Instruction::mnemonic)));
}

}  // namespace tilecert::spec
