// Instructions in destination-passing form, and the manual's SSA and short forms, which are
// rewritten into it: a result becomes an `alloc_tile`, and an immediate a constant.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "spec/assembly/body_parser.hpp"
#include "spec/core/text.hpp"

namespace tilecert::spec {
namespace {

bool fits(Role role, const Type& type) {
  if (role == Role::Scalar) return std::holds_alternative<DType>(type);
  if (role == Role::View) return std::holds_alternative<ViewType>(type);
  return std::holds_alternative<TileType>(type);
}

std::uint8_t modeValue(const Mode& mode, const std::string& written, SourcePosition position) {
  std::string word =
      lowerCase(lastWord(std::string(trimmed(written.substr(0, written.find(':'))))));
  if (word.starts_with("cast_")) word.erase(0, 5);
  const auto found = std::ranges::find(mode.values, word, lowerCase);
  if (found == mode.values.end()) {
    fail(position, "structure.attribute",
         fmt::format("expected {} to be one of {}, found {}", mode.name,
                     fmt::join(mode.values, ", "), written));
  }
  return static_cast<std::uint8_t>(found - mode.values.begin());
}

}  // namespace

void BodyParser::collectAttributes(std::vector<Attribute>& attributes) {
  if (cursor_.peek() == '{')
    std::ranges::move(cursor_.attributes(), std::back_inserter(attributes));
}

void BodyParser::readModes(const std::vector<Attribute>& attributes, Operation& operation) {
  const std::vector<const Mode*>& modes = operation.form->modes;
  for (const auto& [name, value] : attributes) {
    if (const auto mode = std::ranges::find(modes, name, &Mode::name); mode != modes.end()) {
      operation.modes[mode - modes.begin()] = modeValue(**mode, value, operation.position);
    } else if (name == "accToVecMode") {
      throw NotModelled(operation.position, "accToVecMode is not modelled");
    } else if (name != "layout" && name != "stPhase" && name.find('.') == std::string::npos) {
      // Those let through are notes that a compiler leaves for itself. A misspelt mode is not.
      fail(operation.position, "structure.attribute",
           fmt::format("{} has no attribute '{}' with these operands",
                       operation.form->instruction->mnemonic, name));
    }
  }
}

void BodyParser::matchForm(const Instruction& instruction, std::size_t outputCount,
                           Operation& operation) const {
  const auto slotFits = [&](const Slot& slot, ValueId value) {
    return fits(slot.role, function_.typeOf(value));
  };
  std::vector<std::string> expected;
  for (const Form* form : instruction.forms) {
    if (std::ranges::equal(form->slots, operation.operands, slotFits) &&
        std::cmp_equal(std::ranges::count(form->slots, true, &Slot::isOutput), outputCount)) {
      if (!form->modelled) {
        throw NotModelled(operation.position,
                          fmt::format("{} {} is not modelled", instruction.mnemonic, spell(*form)));
      }
      operation.form = form;
      return;
    }
  }
  for (const Form* form : instruction.forms) {
    if (form->modelled && !form->omitsScratch) expected.push_back(spell(*form));
  }
  std::vector<std::string_view> found;
  found.reserve(operation.operands.size());
  for (const ValueId value : operation.operands) {
    found.emplace_back(
        std::array{"scalar", "pointer", "view", "tile"}[function_.typeOf(value).index()]);
  }
  fail(operation.position, "structure.operands",
       fmt::format("expected {} {}, found {}", instruction.mnemonic, fmt::join(expected, " or "),
                   fmt::join(found, ", ")));
}

/// Returns the number of outputs.
std::size_t BodyParser::parseDestinationPassing(Operation& operation,
                                                std::vector<Attribute>& attributes) {
  std::size_t inputCount = 0;
  for (const std::string_view keyword : {"ins", "outs"}) {
    inputCount = operation.operands.size();
    cursor_.expectWord(keyword);
    cursor_.expect("(");
    // Either `%a, %b : T, U` or `%a : T, %b : U`.
    while (cursor_.peek() != ')') {
      const std::vector<Use> uses = parseUses();
      collectAttributes(attributes);
      cursor_.expect(":");
      std::vector<Type> types{parseType()};
      while (cursor_.accept(",") && cursor_.peek() != '%') types.push_back(parseType());
      std::ranges::copy(resolveAll(uses, types), std::back_inserter(operation.operands));
      collectAttributes(attributes);
    }
    cursor_.expect(")");
    collectAttributes(attributes);
  }
  if (cursor_.peekWord() == "pad_mode" || cursor_.peekWord() == "init_out_buffer") {
    throw NotModelled(cursor_.position(), "the padding options of tload are not modelled");
  }
  return operation.operands.size() - inputCount;
}

/// `%view[%row, %column]` is the window there that has the tile's valid shape.
ValueId BodyParser::addWindow(ValueId view, const std::vector<ValueId>& offsets,
                              const TileType& tile) {
  const auto source = expectKind<ViewType>(function_.typeOf(view), "a view before '['");
  if (offsets.size() != source.rank || source.rank < 2 || tile.valid.rows == kUnknown ||
      tile.valid.cols == kUnknown) {
    fail(statement_.position, "structure.operands",
         "expected an offset for each dimension, and a tile with a static valid region");
  }
  const ViewType type{source.dtype, source.rank, {1, 1, 1, tile.valid.rows, tile.valid.cols}, true};
  Operation window{.kind = OpKind::Partition,
                   .operands = {view},
                   .form = tables_.instruction("partition_view").forms.front(),
                   .position = statement_.position};
  std::ranges::copy(offsets, std::back_inserter(window.operands));
  for (const std::int64_t size : std::span(type.shape).last(type.rank)) {
    window.operands.push_back(addConstant({DType::Index, true, size}));
  }
  window.results = {addUnnamed("window", type)};
  statement_.block->operations.push_back(window);
  return window.results[0];
}

/// The short form may state one tile type for all operands, or no type at all.
void BodyParser::bindOperands(const std::vector<Use>& uses, const std::vector<Type>& stated,
                              const std::optional<TileType>& result, Operation& operation) {
  std::optional<TileType> someTile = result;
  const bool typePerUse =
      stated.size() >= uses.size() && (stated.size() > 1 || !result || !uses[0].name.empty());
  for (std::size_t index = 0; index < uses.size(); ++index) {
    const Use& use = uses[index];
    std::optional<Type> type;
    if (typePerUse) {
      type = stated[index];
    } else if (use.name.empty() && someTile) {
      type = someTile->dtype;
    } else if (result && !visible_.contains(std::string(use.name))) {
      type = *result;
    }
    // One type after one known operand is the result's alone.
    if (stated.size() == 1 && result && type == Type(*result) &&
        visible_.contains(std::string(use.name)))
      type.reset();
    operation.operands.push_back(resolve(use, type));
    const auto* tile = std::get_if<TileType>(&function_.typeOf(operation.operands.back()));
    if (tile != nullptr && !someTile) someTile = *tile;
  }
  for (std::size_t index = 0; index < uses.size(); ++index) {
    if (uses[index].offsets.empty() || !someTile) continue;
    operation.operands[index] =
        addWindow(operation.operands[index], uses[index].offsets, *someTile);
  }
}

std::vector<Type> BodyParser::parseValueForm(const Instruction& instruction, Operation& operation,
                                             std::vector<Attribute>& attributes) {
  std::vector<Use> uses;
  while (uses.empty() || cursor_.accept(",")) {
    uses.push_back(parseUse());
    if (cursor_.accept("["))
      cursor_.list("]", [&] { uses.back().offsets.push_back(parseValue(DType::Index)); });
  }
  collectAttributes(attributes);
  const std::vector<Type> stated = cursor_.accept(":") ? parseTypes() : std::vector<Type>{};
  std::vector<Type> results = cursor_.accept("->") ? parseTypes() : std::vector<Type>{};
  const std::size_t resultCount = statement_.resultNames.size();
  const auto tileStated =
      std::ranges::find_if(stated, [](const Type& type) { return fits(Role::Tile, type); });
  if (results.empty() && resultCount == 1 && tileStated != stated.end()) results = {*tileStated};
  if (results.size() != resultCount) {
    fail(operation.position, "structure.operands", "expected one tile type for each result");
  }
  std::optional<TileType> firstResult;
  if (resultCount > 0) firstResult = expectKind<TileType>(results[0], "a tile as the result");
  bindOperands(uses, stated, firstResult, operation);

  if (resultCount == 0) {
    // Without a result the destination comes first, except in a store.
    if (operation.form->slots.back().role != Role::View)
      std::ranges::rotate(operation.operands, operation.operands.begin() + 1);
    matchForm(instruction, 1, operation);
    return {};
  }
  if (instruction.mnemonic == "treshape") {
    if (uses.size() != 1)
      fail(operation.position, "structure.operands", "expected one tile to reshape");
    expectKind<TileType>(function_.typeOf(operation.operands[0]), "a tile");
    return results;
  }
  for (std::size_t index = 0; index < resultCount; ++index) {
    const auto type = expectKind<TileType>(results[index], "a tile as the result");
    if (type.valid.rows == kUnknown || type.valid.cols == kUnknown)
      mismatch("a result with a static valid region", type);
    operation.operands.push_back(define(statement_.resultNames[index], type));
    statement_.block->operations.push_back({.kind = OpKind::AllocTile,
                                            .operands = {kNoValue, kNoValue, kNoValue},
                                            .results = {operation.operands.back()},
                                            .form = tables_.instruction("alloc_tile").forms.front(),
                                            .position = operation.position});
  }
  statement_.resultNames.clear();
  matchForm(instruction, resultCount, operation);
  return {};
}

std::vector<Type> BodyParser::parseInstruction(const Instruction& instruction,
                                               Operation& operation) {
  operation.kind = instruction.mnemonic == "treshape" ? OpKind::Reshape : OpKind::Instruction;
  std::vector<Attribute> attributes;
  std::vector<Type> results;
  if (cursor_.peekWord() == "ins") {
    matchForm(instruction, parseDestinationPassing(operation, attributes), operation);
  } else {
    results = parseValueForm(instruction, operation, attributes);
  }
  readModes(attributes, operation);
  return results;
}

}  // namespace tilecert::spec
