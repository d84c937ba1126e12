// The instructions of the comm and system surfaces. The manual writes `tput %dst, %src : (T, U)`,
// and the assembler `tpush(%tile, %pipe : T, U)`; each may be written either way.
#include <fmt/format.h>

#include "spec/assembly/body_parser.hpp"
#include "spec/core/text.hpp"

namespace tilecert::spec {

/// `%group = "pto.make_group"(%a, %b) : (T, T) -> !pto.group<2>`
void BodyParser::parseGroup() {
  constexpr std::int64_t kLimitMembers = 128;
  cursor_.expect("(");
  const std::vector<Use> uses = parseUses();
  cursor_.expect(")");
  cursor_.expect(":");
  const std::vector<ValueId> members = resolveAll(uses, parseTypes());
  for (const ValueId member : members) expectKind<ViewType>(function_.typeOf(member), "a view");
  cursor_.expect("->");
  cursor_.expect("!pto.group<");
  if (cursor_.integer(kLimitMembers) != std::ssize(members) || statement_.resultNames.size() != 1)
    fail(statement_.position, "structure.operands",
         fmt::format("expected one group of {} members", members.size()));
  cursor_.expect(">");
  cursor_.skipLocation();
  // Its name is visible as far as a value's would be.
  define(statement_.resultNames[0], DType::I1);
  groups_[statement_.resultNames[0]] = members;
}

const Instruction* BodyParser::instructionWithCompany() const {
  std::string name = statement_.name;
  if (name.starts_with("comm_")) name.erase(0, 5);
  if (name == "tgather" || name == "tscatter") {
    Cursor ahead = cursor_;
    ahead.accept("(");
    if (ahead.peek() != '%' || !groups_.contains(std::string(ahead.name('%')))) return nullptr;
    name = "comm." + name;
  }
  if (matchesGlob("tpush_to_ai[cv]", name) || matchesGlob("tpop_from_ai[cv]", name) ||
      matchesGlob("tfree_from_ai[cv]", name))
    name.resize(name.find('_'));
  const Instruction* found = tables_.findInstruction(name);
  return found != nullptr && found->needsCompany() ? found : nullptr;
}

std::pair<std::vector<ValueId>, std::vector<ValueId>> BodyParser::parseCompanyOperands() {
  std::vector<ValueId> operands;
  std::vector<ValueId> extras;
  if (cursor_.peek() != '(' && cursor_.peek() != '%') return {};
  bool isEnclosed = cursor_.accept("(");
  const std::vector<Use> uses = parseUses();
  collectAttributes();
  cursor_.expect(":");
  isEnclosed = isEnclosed || cursor_.accept("(");
  for (const Use& use : uses) {
    if (&use != &uses.front()) cursor_.expect(",");
    if (cursor_.accept("!pto.group<")) {
      cursor_.until(">");
      cursor_.expect(">");
      const auto group = groups_.find(std::string(use.name));
      if (const Type& type = function_.typeOf(resolve(use, std::nullopt)); group == groups_.end())
        mismatch("a group", type);
      operands.push_back(group->second.front());
      extras.assign(group->second.begin() + 1, group->second.end());
    } else if (cursor_.startsWith("!pto.async_session")) {
      resolve(use, parseType());
    } else {
      std::vector<ValueId>& list = cursor_.startsWith("!pto.pipe") ? extras : operands;
      list.push_back(resolve(use, parseType()));
    }
  }
  if (isEnclosed) cursor_.expect(")");
  return {operands, extras};
}

/// The compiler places it. Extents that nothing states are its capacity.
Type BodyParser::parseDeclaredTile(Operation& allocation, const std::vector<ValueId>& valid) {
  cursor_.expect("->");
  auto type = expectKind<TileType>(parseType(), "a tile");
  allocation.kind = OpKind::AllocTile;
  allocation.form = tables_.instruction("alloc_tile").forms.front();
  allocation.operands = {kNoValue, kNoValue, kNoValue};
  for (std::size_t axis = 0; const auto side : {&Extent::rows, &Extent::cols}) {
    if (!valid.empty()) {
      allocation.operands[1 + axis] = valid[axis];
    } else if (type.valid.*side == kUnknown) {
      allocation.operands[1 + axis] = addConstant({DType::Index, true, type.capacity.*side});
    }
    ++axis;
  }
  return type;
}

/// `%tile = pto.tpop_from_aic(%rows, %cols) {split = 1} -> T` declares the tile that it fills.
void BodyParser::parsePoppedTile(Operation& operation) {
  std::vector<ValueId> valid;
  if (cursor_.accept("(")) {
    valid = resolveAll(parseUses(), {DType::Index, DType::Index});
    cursor_.expect(")");
  }
  collectAttributes();
  Operation allocation{.position = operation.position};
  const Type type = parseDeclaredTile(allocation, valid);
  operation.operands = allocation.results = {defineResult(type)};
  statement_.block->operations.push_back(std::move(allocation));
}

std::vector<Type> BodyParser::parseWithCompany(const Instruction& instruction,
                                               Operation& operation) {
  const std::string written = statement_.name;
  const Form& first = *instruction.forms.front();
  statement_.name = replaced(first.spelling, ".", "_");
  std::vector<ValueId>& operands = operation.operands;
  std::vector<ValueId> extras;
  if (written.starts_with("tpop_from")) {
    parsePoppedTile(operation);
  } else {
    std::tie(operands, extras) = parseCompanyOperands();
  }
  collectAttributes();
  std::vector<Type> results = cursor_.accept("->") ? parseTypes() : std::vector<Type>{};

  const bool givesSlot = instruction.mnemonic == "talloc" ||
                         (instruction.mnemonic == "tpop" && !operands.empty() &&
                          std::holds_alternative<ViewType>(function_.typeOf(operands[0])));
  const std::size_t place = writtenPlaceOfOutput(first);
  const bool hasOutput = !first.slots.empty() && first.slots.back().isOutput && !givesSlot;
  if (hasOutput && place < operands.size())
    std::ranges::rotate(std::span(operands).subspan(place),
                        std::span(operands).subspan(place).begin() + 1);
  matchForm(instruction, hasOutput ? 1 : 0, operation);
  readModes(operation);
  // The name says which way a tile goes, and so where it lies.
  const auto* tile =
      operands.empty() ? nullptr : std::get_if<TileType>(&function_.typeOf(operands[0]));
  if (tile != nullptr && matchesGlob("*_ai[cv]", written) &&
      written.ends_with("aic") != (tile->location == Location::Vec))
    mismatch(written.ends_with("aic") ? "a Vec tile" : "a tile of the cube core", *tile);

  const auto isView = [&](ValueId value) {
    return std::holds_alternative<ViewType>(function_.typeOf(value));
  };
  const bool extrasFit = instruction.family == "pipe"
                             ? extras.size() <= 1 && std::ranges::none_of(extras, isView)
                             : std::ranges::all_of(extras, isView) &&
                                   (extras.empty() || instruction.family == "collective");
  if (!extrasFit)
    fail(operation.position, "structure.operands",
         fmt::format("{} takes no such group or pipe", instruction.mnemonic));
  std::ranges::copy(extras, std::back_inserter(operands));

  std::vector<Type> expected;
  if (givesSlot) expected = {function_.typeOf(operands[0])};
  if (instruction.mnemonic == "ttest") expected = {DType::I1};
  if (instruction.mnemonic.ends_with("_async") && results == std::vector<Type>{DType::I64}) {
    // Waiting for any event waits for all, so the event says nothing.
    statement_.block->operations.push_back({.kind = OpKind::Constant,
                                            .results = {defineResult(DType::I64)},
                                            .literal = {DType::I64, true},
                                            .position = operation.position});
    results.clear();
  }
  if (results != expected)
    fail(operation.position, "structure.type",
         fmt::format("expected {} to give {}", instruction.mnemonic,
                     expected.empty() ? "no result" : spell(expected[0])));
  if (!results.empty()) operation.kind = OpKind::Query;
  return results;
}

}  // namespace tilecert::spec
