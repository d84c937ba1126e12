#include "targets/cxx/kernel_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "spec/core/text.hpp"
#include "spec/legality/tables.hpp"
#include "spec/program/arithmetic.hpp"
#include "targets/cxx/spelling.hpp"

namespace tilecert::targets::cxx {
namespace {

using spec::Layout;
using spec::Operation;
using spec::OpKind;
using spec::ValueId;
using Values = std::span<const ValueId>;

/// A value as C++ expressions. A view has no object of its own until a tile meets it: it is a
/// pointer, then its extents, then its strides. Everything else is one expression.
struct Parts {
  std::vector<std::string> texts;
  std::optional<Layout> layout{};

  [[nodiscard]] std::size_t rank() const { return texts.size() / 2; }
};

std::int64_t constantOf(const std::string& text) {
  return spec::parseNumber<std::int64_t>(text).value_or(spec::kUnknown);
}

std::string product(const std::string& a, const std::string& b) {
  if (const std::int64_t known = spec::times(constantOf(a), constantOf(b)); known != spec::kUnknown)
    return std::to_string(known);
  if (a == "0" || b == "1") return a;
  return a == "1" || b == "0" ? b : a + " * " + b;
}

/// The template arguments of a Shape or Stride, and the constructor's.
std::pair<std::string, std::string> dimensions(const std::vector<std::string>& texts) {
  std::vector<std::string> statics;
  std::vector<std::string> dynamics;
  for (const std::string& text : texts) {
    const bool isStatic = constantOf(text) != spec::kUnknown;
    statics.push_back(isStatic ? text : "-1");
    if (!isStatic) dynamics.push_back(text);
  }
  return {fmt::format("{}", fmt::join(statics, ", ")),
          fmt::format("{{{}}}", fmt::join(dynamics, ", "))};
}

class FunctionWriter {
 public:
  FunctionWriter(const spec::Function& function, const spec::Profile& profile)
      : function_(function), profile_(profile), parts_(function.values.size()) {}

  std::string signature(bool isEntry) {
    std::vector<std::string> parameters;
    for (const ValueId argument : function_.body.arguments) {
      const bool isTile = std::holds_alternative<spec::TileType>(function_.typeOf(argument));
      for (const auto& [type, name] : nameParts(argument))
        parameters.push_back(fmt::format("{}{} {}", type, isTile ? "&" : "", name));
    }
    // Results go out through references, so that there may be any number.
    for (const spec::Type& type : function_.resultTypes) {
      for (const std::string& part : typesOfParts(type))
        parameters.push_back(fmt::format("{}& {}", part, results_.emplace_back(fresh("result"))));
    }
    return fmt::format("{}AICORE void {}({})", isEntry ? "__global__ " : "inline ",
                       identifier(function_.name), fmt::join(parameters, ", "));
  }

  std::string body() {
    block(function_.body, results_);
    return " {\n" + text_ + "}\n";
  }

 private:
  void line(std::string_view statement) { text_.append(indent_, ' ').append(statement) += '\n'; }
  void open(std::string_view head) {
    line(fmt::format("{}{}{{", head, head.empty() ? "" : " "));
    indent_ += 2;
  }
  void close() {
    indent_ -= 2;
    line("}");
  }

  std::string fresh(std::string_view wish) {
    std::string name = identifier(wish);
    for (int number = 2; !used_.insert(name).second; ++number)
      name = fmt::format("{}_{}", identifier(wish), number);
    return name;
  }

  [[nodiscard]] const std::string& text(ValueId value) const { return parts_[value].texts.front(); }
  [[nodiscard]] spec::TileType tileType(ValueId value) const {
    return profile_.normalised(std::get<spec::TileType>(function_.typeOf(value)));
  }
  [[nodiscard]] std::vector<std::string> flatten(Values values) const {
    std::vector<std::string> all;
    for (const ValueId value : values)
      all.insert(all.end(), parts_[value].texts.begin(), parts_[value].texts.end());
    return all;
  }

  [[nodiscard]] std::vector<std::string> typesOfParts(const spec::Type& type) const {
    if (const auto* tile = std::get_if<spec::TileType>(&type))
      return {typeName(profile_.normalised(*tile))};
    if (const auto* dtype = std::get_if<spec::DType>(&type)) return {typeName(*dtype)};
    const auto* view = std::get_if<spec::ViewType>(&type);
    std::vector<std::string> types(view == nullptr ? 1 : 1 + 2 * view->rank, "int64_t");
    types[0] = fmt::format("__gm__ {}*", typeName(dtypeOf(type)));
    return types;
  }

  /// Gives each part of a value a variable's name.
  std::vector<std::pair<std::string, std::string>> nameParts(ValueId value) {
    std::vector<std::pair<std::string, std::string>> named;
    parts_[value] = {};
    for (const std::string& type : typesOfParts(function_.typeOf(value))) {
      named.emplace_back(type,
                         parts_[value].texts.emplace_back(fresh(function_.values[value].name)));
    }
    return named;
  }

  void declareTile(const std::string& name, const spec::TileType& type, const std::string& rows,
                   const std::string& cols) {
    std::vector<std::string> dynamic;
    if (type.valid.rows == spec::kUnknown) dynamic.push_back(rows);
    if (type.valid.cols == spec::kUnknown) dynamic.push_back(cols);
    line(fmt::format("{} {}{};", typeName(type), name,
                     dynamic.empty() ? "" : fmt::format("({})", fmt::join(dynamic, ", "))));
  }

  /// Variables for values that are assigned later, or more than once.
  std::vector<std::string> declare(Values values) {
    for (const ValueId value : values) {
      for (const auto& [type, name] : nameParts(value)) {
        if (std::holds_alternative<spec::TileType>(function_.typeOf(value))) {
          const spec::TileType tile = tileType(value);
          declareTile(name, tile, std::to_string(tile.capacity.rows),
                      std::to_string(tile.capacity.cols));
        } else {
          line(fmt::format("{} {}{{}};", type, name));
        }
      }
    }
    return flatten(values);
  }

  /// All sources are read before any variable changes, since a loop may swap its values.
  void assign(const std::vector<std::string>& variables, Values values) {
    std::vector<std::string> sources = flatten(values);
    if (sources.size() != variables.size())
      throw spec::NotModelled(function_.position,
                              "a view that changes its rank cannot be passed on in C++");
    for (std::string& source : sources) {
      if (std::ranges::count(variables, source) == 0) continue;
      const std::string saved = fresh("previous");
      line(fmt::format("auto {} = {};", saved, source));
      source = saved;
    }
    for (std::size_t index = 0; index < variables.size(); ++index)
      line(fmt::format("{} = {};", variables[index], sources[index]));
  }

  void inheritLayouts(Values values, Values from) {
    for (std::size_t index = 0; index < values.size(); ++index)
      parts_[values[index]].layout = parts_[from[index]].layout;
  }

  void view(const Operation& operation) {
    const std::size_t rank = operation.operands.size() / 2;
    const std::vector<std::string> lists = flatten(Values(operation.operands).subspan(1));
    Parts made = parts_[operation.operands[0]];
    if (operation.kind == OpKind::MakeView) {
      made.texts.insert(made.texts.end(), lists.begin(), lists.end());
      spec::View known{dtypeOf(function_.typeOf(operation.results[0]))};
      std::transform(lists.begin(), lists.begin() + rank, known.shape.end() - rank, constantOf);
      std::transform(lists.begin() + rank, lists.end(), known.strideElements.end() - rank,
                     constantOf);
      made.layout =
          operation.words.empty() ? inferLayout(known) : spec::named<Layout>(operation.words[0]);
    }
    for (std::size_t dimension = 0; operation.kind == OpKind::Partition && dimension < rank;
         ++dimension) {
      if (const std::string offset = product(lists[dimension], made.texts[1 + rank + dimension]);
          offset != "0")
        made.texts[0] += " + " + offset;
      made.texts[1 + dimension] = lists[rank + dimension];
    }
    parts_[operation.results[0]] = made;
  }

  /// The GlobalTensor of a view. Where its strides leave the layout open, the tile decides.
  std::string tensor(ValueId value, const spec::TileType& tile) {
    const auto known = std::ranges::find(tensors_, value, &std::pair<ValueId, std::string>::first);
    const Parts& parts = parts_[value];
    if (known != tensors_.end() && parts.layout) return known->second;
    const Layout layout = parts.layout.value_or(
        tile.layout == Layout::DN || tile.layout == Layout::ZN ? Layout::DN : Layout::ND);
    std::vector<std::string> shape(parts.texts.begin() + 1, parts.texts.begin() + 1 + parts.rank());
    std::vector<std::string> strides(parts.texts.end() - parts.rank(), parts.texts.end());
    const std::size_t outermost = layout == Layout::DN && parts.rank() == 2 ? 1 : 0;
    strides.insert(strides.begin(), spec::kViewRank - parts.rank(),
                   product(shape[outermost], strides[outermost]));
    shape.insert(shape.begin(), spec::kViewRank - parts.rank(), "1");
    const auto [staticShape, dynamicShape] = dimensions(shape);
    const auto [staticStrides, dynamicStrides] = dimensions(strides);
    const std::string name =
        tensors_.emplace_back(value, fresh(function_.values[value].name)).second;
    line(fmt::format(
        "GlobalTensor<{}, Shape<{}>, Stride<{}>{}> {}({}{});",
        typeName(dtypeOf(function_.typeOf(value))), staticShape, staticStrides,
        std::array{"", ", Layout::DN", ", Layout::NZ"}[static_cast<std::size_t>(layout)], name,
        parts.texts[0],
        dynamicShape + dynamicStrides == "{}{}"
            ? ""
            : fmt::format(", {}, {}", dynamicShape, dynamicStrides)));
    return name;
  }

  /// Assembly may leave scratch to the compiler; the generators' recipe says how much is enough.
  void supplyScratch(const Operation& operation, ValueId model,
                     std::vector<std::string>& operands) {
    const spec::Tables& tables = spec::Tables::builtIn();
    for (const spec::Recipe& recipe :
         tables.recipes(tables.instruction(operation.form->instruction->mnemonic))) {
      const std::optional<std::size_t> slot = recipe.form->slotNamed("tmp");
      if (!slot || recipe.form->slots.size() != operands.size() + 1) continue;
      const spec::OperandRecipe& wanted = recipe.operands[*slot];
      spec::TileType type = tileType(model);
      const std::array measures{type.capacity.rows, type.capacity.cols, std::int64_t{1},
                                spec::kBlockBytes / bytesOf(type.dtype), type.capacity.cols};
      const auto read = [&](const spec::Variable& variable) { return measures[variable.property]; };
      type.dtype = wanted.fixedType.value_or(type.dtype);
      const spec::Extent needed{
          wanted.rows.evaluate(read),
          spec::roundUp(wanted.cols.evaluate(read), spec::kBlockBytes / bytesOf(type.dtype))};
      if (needed != type.capacity) type.valid = type.capacity = needed;
      const std::string& name = *operands.insert(operands.begin() + *slot, fresh("scratch"));
      return declareTile(name, type, text(model) + ".GetValidRow()",
                         text(model) + ".GetValidCol()");
    }
  }

  void instruction(const Operation& operation) {
    const std::vector<spec::Slot>& slots = operation.form->slots;
    const auto isData = [](const spec::Slot& slot) { return slot.role == spec::Role::Tile; };
    const std::size_t first = std::min<std::size_t>(
        std::ranges::find_if(slots, isData) - slots.begin(), slots.size() - 1);
    const spec::TileType tile = tileType(operation.operands[first]);
    std::vector<std::string> operands;
    for (std::size_t index = 0; index < slots.size(); ++index) {
      const ValueId value = operation.operands[index];
      const bool converts =
          slots[index].name == "scalar" &&
          (dtypeOf(function_.typeOf(value)) != tile.dtype || !isFloat(tile.dtype));
      if (slots[index].role == spec::Role::View) {
        operands.push_back(tensor(value, tile));
      } else {
        operands.push_back(converts ? fmt::format("{}({})", typeName(tile.dtype), text(value))
                                    : text(value));
      }
    }
    if (operation.form->omitsScratch) supplyScratch(operation, operation.operands[first], operands);
    line(intrinsicCall(operation, operands));
  }

  void allocate(const Operation& operation) {
    const std::string name = nameParts(operation.results[0])[0].second;
    const auto given = [&](std::size_t index) {
      return operation.operands[index] == spec::kNoValue ? "" : text(operation.operands[index]);
    };
    declareTile(name, tileType(operation.results[0]), given(1), given(2));
    if (!given(0).empty()) line(fmt::format("TASSIGN({}, {});", name, given(0)));
  }

  void arithmetic(const Operation& operation) {
    const Values operands = operation.operands;
    if (operation.arithmetic->shape != spec::ArithmeticShape::Select) {
      const auto [type, name] = nameParts(operation.results[0])[0];
      const std::string value = arithmeticExpression(
          operation, dtypeOf(function_.typeOf(operands[0])), flatten(operands));
      return line(fmt::format("const {0} {1} = {0}({2});", type, name,
                              type == "bool" ? "(" + value + ") & 1" : value));
    }
    const std::vector<std::string> result = declare(operation.results);
    assign(result, operands.subspan(2));
    open(fmt::format("if ({})", text(operands[0])));
    assign(result, operands.subspan(1, 1));
    close();
    inheritLayouts(operation.results, operands.subspan(1));
  }

  void forLoop(const Operation& operation) {
    const Values inner = operation.regions[0].arguments;
    const Values initial = Values(operation.operands).subspan(3);
    const std::vector<std::string> carried = declare(operation.results);
    assign(carried, initial);
    inheritLayouts(operation.results, initial);
    const auto [type, counter] = nameParts(inner[0])[0];
    open(fmt::format("for ({0} {1} = {2}; {1} < {3}; {1} += {4})", type, counter,
                     text(operation.operands[0]), text(operation.operands[1]),
                     text(operation.operands[2])));
    for (std::size_t index = 0; index < initial.size(); ++index)
      parts_[inner[index + 1]] = parts_[operation.results[index]];
    block(operation.regions[0], carried);
    close();
  }

  void whileLoop(const Operation& operation) {
    const spec::Block& before = operation.regions[0];
    const std::vector<std::string> carried = declare(before.arguments);
    assign(carried, operation.operands);
    inheritLayouts(before.arguments, operation.operands);
    const std::vector<std::string> results = declare(operation.results);
    open("while (true)");
    block(before, results);
    inheritLayouts(operation.results, Values(before.operations.back().operands).subspan(1));
    for (std::size_t index = 0; index < operation.results.size(); ++index)
      parts_[operation.regions[1].arguments[index]] = parts_[operation.results[index]];
    block(operation.regions[1], carried);
    close();
  }

  void branch(const Operation& operation) {
    const std::vector<std::string> results = declare(operation.results);
    for (const bool taken : {true, false}) {
      const spec::Block& region = operation.regions[taken ? 0 : 1];
      if (!taken && results.empty() && region.operations.size() == 1) continue;
      open(taken ? fmt::format("if ({})", text(operation.operands[0])) : "else");
      block(region, results);
      close();
    }
    inheritLayouts(operation.results, operation.regions[0].operations.back().operands);
  }

  /// `yielded` are the variables that the block's terminator assigns.
  void block(const spec::Block& region, const std::vector<std::string>& yielded) {
    const std::size_t outerTensors = tensors_.size();
    for (const Operation& operation : region.operations) statement(operation, yielded);
    tensors_.resize(outerTensors);
  }

  void statement(const Operation& operation, const std::vector<std::string>& yielded) {
    const Values operands = operation.operands;
    switch (operation.kind) {
      case OpKind::Constant: parts_[operation.results[0]] = {{literal(operation.literal)}}; return;
      case OpKind::Arithmetic: return arithmetic(operation);
      case OpKind::Instruction: return instruction(operation);
      case OpKind::AllocTile: return allocate(operation);
      case OpKind::Assign:
        if (!operation.results.empty()) parts_[operation.results[0]] = parts_[operands[0]];
        return line(fmt::format("TASSIGN({}, {});", text(operands[0]), text(operands[1])));
      case OpKind::SetValidShape:
        return line(fmt::format("{}.SetValidShape({}, {});", text(operands[0]), text(operands[1]),
                                text(operands[2])));
      case OpKind::Reshape:
        return line(fmt::format(
            "TRESHAPE({}, {});",
            operation.results.empty() ? text(operands[1]) : declare(operation.results)[0],
            text(operands[0])));
      case OpKind::MakeView:
      case OpKind::Partition: return view(operation);
      case OpKind::Sync: return line(syncCall(operation.words));
      case OpKind::For: return forLoop(operation);
      case OpKind::If: return branch(operation);
      case OpKind::While: return whileLoop(operation);
      case OpKind::Condition: {
        const std::string proceeds = fresh("proceeds");
        line(fmt::format("const bool {} = {};", proceeds, text(operands[0])));
        assign(yielded, operands.subspan(1));
        return line(fmt::format("if (!{}) break;", proceeds));
      }
      case OpKind::Call: {
        std::vector<std::string> arguments = flatten(operands);
        std::ranges::copy(declare(operation.results), std::back_inserter(arguments));
        return line(
            fmt::format("{}({});", identifier(operation.words[0]), fmt::join(arguments, ", ")));
      }
      case OpKind::Yield:
      case OpKind::Return: return assign(yielded, operands);
    }
  }

  const spec::Function& function_;
  const spec::Profile& profile_;
  std::vector<Parts> parts_;
  std::vector<std::string> results_;
  /// The GlobalTensor objects in scope.
  std::vector<std::pair<ValueId, std::string>> tensors_;
  std::set<std::string> used_;
  std::string text_;
  std::size_t indent_ = 2;
};

}  // namespace

std::string identifier(std::string_view name) {
  constexpr std::string_view kTaken =
      " and asm auto bool break case catch char class compl const continue default delete do "
      "double else enum export extern false float for"
      " friend goto half if inline int long main mutable namespace new not operator or private "
      "protected pto public register requires"
      " return short signed sizeof static std struct switch template this throw true try typedef "
      "union unsigned using virtual void"
      " volatile while xor ";
  std::string text(name);
  std::ranges::replace_if(text, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  // The interface's own names start with a capital, or end in `_t`.
  if (text.empty() || std::islower(static_cast<unsigned char>(text[0])) == 0) text.insert(0, "v");
  return kTaken.find(" " + text + " ") != std::string_view::npos || text.ends_with("_t")
             ? text + "_"
             : text;
}

std::string writeKernels(const spec::Module& module, const spec::Profile& profile) {
  std::set<std::string> called;
  for (const spec::Function& function : module.functions) {
    walk(function.body, [&](const Operation& operation) {
      if (operation.kind == OpKind::Call) called.insert(operation.words[0]);
    });
  }
  std::string declarations;
  std::string definitions;
  for (const spec::Function& function : module.functions) {
    FunctionWriter writer(function, profile);
    const std::string signature = writer.signature(!called.contains(function.name));
    if (called.contains(function.name)) declarations += "\n" + signature + ";\n";
    definitions += "\n" + signature + writer.body();
  }
  return declarations + definitions;
}

}  // namespace tilecert::targets::cxx
