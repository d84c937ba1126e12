#include "spec/assembly/printer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "spec/assembly/literals.hpp"
#include "spec/assembly/types.hpp"
#include "spec/program/arithmetic.hpp"

namespace tilecert::spec {
namespace {

using Values = std::span<const ValueId>;

template <class Range, class Spell>
std::string joined(const Range& items, const Spell& spellItem) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : ", ").append(spellItem(item));
  return text;
}

std::string spellAttributes(const std::vector<Attribute>& attributes) {
  if (attributes.empty()) return {};
  return fmt::format(" attributes {{{}}}", joined(attributes, [](const Attribute& attribute) {
                       const bool isWord = !attribute.name.empty() &&
                                           Cursor(attribute.name).peekWord() == attribute.name;
                       const std::string name =
                           isWord ? attribute.name : '"' + attribute.name + '"';
                       return attribute.value.empty() ? name : name + " = " + attribute.value;
                     }));
}

std::string spellMode(const Mode& mode, const std::string& value) {
  if (named<DType>(mode.attribute)) return value + " : " + mode.attribute;
  if (mode.attribute.starts_with('.')) return fmt::format("#pto{}<{}>", mode.attribute, value);
  return mode.attribute.empty() ? value : fmt::format("#pto<{} {}>", mode.attribute, value);
}

std::string spellModes(const Operation& operation, bool insideIns) {
  std::vector<std::string> given;
  bool afterComma = false;
  for (std::size_t index = 0; index < operation.form->modes.size(); ++index) {
    const Mode& mode = *operation.form->modes[index];
    const auto choice = operation.modes[index];
    if (!choice || (mode.written != Written::Last) != insideIns) continue;
    afterComma |= mode.written == Written::InsAfterComma;
    given.push_back(mode.name + " = " + spellMode(mode, mode.values[*choice]));
  }
  return given.empty() ? ""
                       : fmt::format("{} {{{}}}", afterComma ? "," : "", fmt::join(given, ", "));
}

std::string spellSync(const std::vector<std::string>& words) {
  if (words[0] == "barrier") return fmt::format("pto.barrier <{}>", words[1]);
  const std::string_view kind = words[0].ends_with("_event") ? "#pto.pipe_event_type" : "";
  if (words.size() == 2) return fmt::format("pto.{}[<{}>]", words[0], words[1]);
  return fmt::format("pto.{0}[{1}<{2}>, {1}<{3}>, <{4}>]", words[0], kind, words[1], words[2],
                     words[3]);
}

class FunctionPrinter {
 public:
  FunctionPrinter(const Function& function, std::string& text) : function_(function), text_(text) {}

  void print() {
    text_ += fmt::format("  func.func {}@{}({})", function_.isPrivate ? "private " : "",
                         function_.name, arguments(function_.body.arguments));
    if (!function_.resultTypes.empty()) {
      text_ += fmt::format(
          " -> ({})", joined(function_.resultTypes, [](const Type& type) { return spell(type); }));
    }
    text_ += spellAttributes(function_.attributes);
    region(function_.body);
    text_ += '\n';
  }

 private:
  [[nodiscard]] std::string name(ValueId value) const { return "%" + function_.values[value].name; }
  [[nodiscard]] std::string type(ValueId value) const { return spell(function_.typeOf(value)); }
  [[nodiscard]] std::string names(Values values) const {
    return joined(values, [&](ValueId value) { return name(value); });
  }
  [[nodiscard]] std::string types(Values values) const {
    return joined(values, [&](ValueId value) { return type(value); });
  }
  [[nodiscard]] std::string typed(Values values) const {
    return values.empty() ? "" : fmt::format(" {} : {}", names(values), types(values));
  }
  [[nodiscard]] std::string arguments(Values values) const {
    return joined(values, [&](ValueId value) { return name(value) + ": " + type(value); });
  }
  [[nodiscard]] std::string carried(Values inner, Values initial) const {
    std::size_t index = 0;
    return joined(inner,
                  [&](ValueId value) { return name(value) + " = " + name(initial[index++]); });
  }

  void region(const Block& block, bool labelled = false) {
    text_ += " {\n";
    if (labelled)
      text_ += fmt::format("{:{}}^body({}):\n", "", indent_, arguments(block.arguments));
    indent_ += 2;
    for (const Operation& operation : block.operations) {
      if (operation.kind == OpKind::Yield && operation.operands.empty() && !labelled) continue;
      text_.append(indent_, ' ');
      if (operation.form != nullptr && operation.form->slotNamed("group")) group(operation);
      const bool needsScope =
          operation.form != nullptr && operation.form->spelling == "tile_buf_addr";
      if (needsScope) text_ += "pto.vecscope { ";
      if (!operation.results.empty()) text_ += names(operation.results) + " = ";
      text_ += head(operation);
      if (needsScope) text_ += " }";
      if (!operation.regions.empty()) region(operation.regions[0]);
      if (operation.kind == OpKind::While) {
        text_ += " do";
        region(operation.regions[1], true);
      } else if (operation.kind == OpKind::If &&
                 (operation.regions[1].operations.size() > 1 || !operation.results.empty())) {
        text_ += " else";
        region(operation.regions[1]);
      }
      text_ += '\n';
    }
    indent_ -= 2;
    text_.append(indent_, ' ') += '}';
  }

  [[nodiscard]] std::string arithmetic(const Operation& operation) const {
    return fmt::format("arith.{} {}{} : {}{}", operation.arithmetic->name,
                       operation.words.empty() ? "" : operation.words[0] + ", ",
                       names(operation.operands), type(operation.operands.back()),
                       operation.arithmetic->shape == ArithmeticShape::Cast
                           ? " to " + type(operation.results[0])
                           : "");
  }

  /// A group is no value of the program, so each use gets a line of its own.
  void group(const Operation& operation) {
    const Values extras = Values(operation.operands).subspan(operation.form->slots.size());
    std::vector<ValueId> members{
        operation.operands[operation.form->slotNamed("group").value_or(0)]};
    members.insert(members.end(), extras.begin(), extras.end());
    text_ += fmt::format("%group.{} = \"pto.make_group\"({}) : ({}) -> !pto.group<{}>\n{:{}}",
                         ++groups_, names(members), types(members), members.size(), "", indent_);
  }

  [[nodiscard]] std::string withCompany(const Operation& operation) const {
    const Form& form = *operation.form;
    const std::size_t extras = operation.operands.size() - form.slots.size();
    std::vector<std::pair<std::string, std::string>> written;
    for (std::size_t slot = 0; slot < form.slots.size(); ++slot) {
      const std::size_t place = form.slots[slot].isOutput ? writtenPlaceOfOutput(form) : slot;
      written.insert(
          written.begin() + static_cast<std::ptrdiff_t>(place),
          form.slots[slot].name == "group"
              ? std::pair(fmt::format("%group.{}", groups_),
                          fmt::format("!pto.group<{}>", extras + 1))
              : std::pair(name(operation.operands[slot]), type(operation.operands[slot])));
    }
    if (form.instruction->family == "pipe" && extras == 1)
      written.emplace_back(name(operation.operands.back()), "!pto.pipe");
    std::string text = "pto." + form.spelling;
    if (!written.empty())
      text += fmt::format("({} : {})", fmt::join(std::views::keys(written), ", "),
                          fmt::join(std::views::values(written), ", "));
    text += spellModes(operation, false);
    return operation.results.empty() ? text : text + " -> " + types(operation.results);
  }

  [[nodiscard]] std::string coordination(const Operation& operation) const {
    if (operation.words[0] == "wait_async_event" && operation.results.empty())
      return "pto.wait_async_event";
    const std::optional<PipeSetUp> pipe = PipeSetUp::of(operation);
    if (!pipe || pipe->number == PipeSetUp::kUnnamed) refuseToWrite(operation);
    return fmt::format(
        "pto.initialize_l2l_pipe {{dir_mask = {}, slot_size = {}, slot_num = {}, flag_base = "
        "{}}}({}) -> !pto.pipe",
        pipe->directions, pipe->slotBytes, pipe->slots, pipe->number,
        joined(operation.operands,
               [&](ValueId value) { return name(value) + " : " + type(value); }));
  }

  [[nodiscard]] std::string instruction(const Operation& operation) const {
    const Values all = operation.operands;
    const Values outs = all.last(std::ranges::count(operation.form->slots, true, &Slot::isOutput));
    const Values ins = all.first(all.size() - outs.size());
    std::string text = "pto." + operation.form->spelling;
    if (!all.empty())
      text += ins.empty() ? " ins()"
                          : fmt::format(" ins({}{} : {})", names(ins), spellModes(operation, true),
                                        types(ins));
    if (!outs.empty()) text += fmt::format(" outs({} : {})", names(outs), types(outs));
    return text + spellModes(operation, false);
  }

  /// The operations that describe a tile or a view in terms of another, and give it as a result.
  [[nodiscard]] std::string description(const Operation& operation) const {
    const Values all = operation.operands;
    const std::string head = "pto." + operation.form->spelling;
    if (operation.kind != OpKind::Place)
      return fmt::format("{} {} : {} -> {}", head, names(all), type(all[0]),
                         type(operation.results[0]));
    const Extent sizes = std::get<TileType>(function_.typeOf(operation.results[0])).capacity;
    return fmt::format("{} {}[{}] sizes [{}, {}] : {}", head, name(all[0]), names(all.subspan(1)),
                       sizes.rows, sizes.cols, type(all[0]));
  }

  [[nodiscard]] std::string allocation(const Operation& operation) const {
    std::string text = "pto.alloc_tile";
    constexpr std::array kKeys{"addr", "valid_row", "valid_col"};
    for (std::size_t index = 0; index < kKeys.size(); ++index) {
      if (operation.operands[index] != kNoValue)
        text += fmt::format(" {} = {}", kKeys[index], name(operation.operands[index]));
    }
    return text + " : " + type(operation.results[0]);
  }

  [[nodiscard]] std::string view(const Operation& operation) const {
    const Values all = operation.operands;
    const std::size_t rank = (all.size() - 1) / 2;
    const std::string first = names(all.subspan(1, rank));
    const std::string second = names(all.last(rank));
    if (operation.kind == OpKind::Partition) {
      return fmt::format("pto.partition_view {}, offsets = [{}], sizes = [{}] : {} -> {}",
                         name(all[0]), first, second, type(all[0]), type(operation.results[0]));
    }
    return fmt::format(
        "pto.make_tensor_view {}, shape = [{}], strides = [{}]{} : {}", name(all[0]), first, second,
        operation.words.empty() ? "" : " {layout = #pto.layout<" + operation.words[0] + ">}",
        type(operation.results[0]));
  }

  [[nodiscard]] std::string loop(const Operation& operation) const {
    const Values all = operation.operands;
    const Values inner = operation.regions[0].arguments;
    std::string text = fmt::format("scf.for {} = {} to {} step {}", name(inner[0]), name(all[0]),
                                   name(all[1]), name(all[2]));
    if (inner.size() > 1) {
      text += fmt::format(" iter_args({}) -> ({})", carried(inner.subspan(1), all.subspan(3)),
                          types(operation.results));
    }
    return type(all[0]) == "index" ? text : text + " : " + type(all[0]);
  }

  /// All of an operation but its results and regions.
  [[nodiscard]] std::string head(const Operation& operation) const {
    const Values all = operation.operands;
    const Values results = operation.results;
    const auto arrow = [&] { return results.empty() ? "" : " -> " + types(results); };
    if (operation.form != nullptr && operation.form->instruction->needsCompany())
      return withCompany(operation);
    switch (operation.kind) {
      case OpKind::Constant:
        return fmt::format("arith.constant {} : {}", spellLiteral(operation.literal),
                           type(results[0]));
      case OpKind::Arithmetic: return arithmetic(operation);
      case OpKind::Instruction: return instruction(operation);
      case OpKind::AllocTile: return allocation(operation);
      case OpKind::Assign:
        return fmt::format("pto.tassign {} : {}{}", names(all), type(all[0]), arrow());
      case OpKind::SetValidShape:
        return fmt::format("pto.set_validshape {} : {}", names(all), type(all[0]));
      case OpKind::Reshape:
      case OpKind::Place:
      case OpKind::Query: return results.empty() ? instruction(operation) : description(operation);
      case OpKind::MakeView:
      case OpKind::Partition: return view(operation);
      case OpKind::Sync: return spellSync(operation.words);
      case OpKind::Coordinate: return coordination(operation);
      case OpKind::Section: return fmt::format("pto.section.{}", fmt::join(operation.words, " "));
      case OpKind::For: return loop(operation);
      case OpKind::If:
        return "scf.if " + name(all[0]) + (results.empty() ? "" : " -> (" + types(results) + ")");
      case OpKind::While:
        return fmt::format("scf.while ({}) : ({}) -> ({})",
                           carried(operation.regions[0].arguments, all), types(all),
                           types(results));
      case OpKind::Yield: return "scf.yield" + typed(all);
      case OpKind::Condition:
        return fmt::format("scf.condition({}){}", name(all[0]), typed(all.subspan(1)));
      case OpKind::Call:
        return fmt::format("func.call @{}({}) : ({}) -> ({})", operation.words[0], names(all),
                           types(all), types(results));
      case OpKind::Return: break;
    }
    return "return" + typed(all);
  }

  const Function& function_;
  std::string& text_;
  std::size_t indent_ = 2;
  int groups_ = 0;
};

}  // namespace

std::string print(const Module& module) {
  std::string text = "module" + spellAttributes(module.attributes) + " {\n";
  for (const Function& function : module.functions) FunctionPrinter(function, text).print();
  return text + "}\n";
}

}  // namespace tilecert::spec
