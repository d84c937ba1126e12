#include "spec/legality/properties.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tilecert::spec {
namespace {

enum class Property : std::uint8_t {
  // of every operand
  Type,
  Bytes,
  Kind,
  // of tiles and views
  Layout,
  Rows,
  Cols,
  // of tiles
  Location,
  ValidRows,
  ValidCols,
  DynamicExtents,
  Fractal,
  BoxRows,
  BoxCols,
  Pad,
  Address,
  Size,
  Capacity,
  // of views
  Shape0,
  Shape1,
  Shape2,
  Shape3,
  Shape4,
  Stride3,
  Stride4,
  InnerGap,
  Overhang,
  // of scalars
  Value,
  // of the call
  Overlap,
  Present,
  Position,
  Mode
};

constexpr auto kPropertyNames = std::to_array<std::string_view>(
    {"type",     "bytes",    "kind",       "layout",     "rows",
     "cols",     "location", "valid_rows", "valid_cols", "dynamic_extents",
     "fractal",  "box_rows", "box_cols",   "pad",        "address",
     "size",     "capacity", "shape0",     "shape1",     "shape2",
     "shape3",   "shape4",   "stride3",    "stride4",    "inner_gap",
     "overhang", "value",    "overlap",    "present",    "position"});
constexpr Words namesOf(Property /*tag*/) { return kPropertyNames; }

bool appliesTo(Property property, Role role) {
  if (property <= Property::Kind || property == Property::Position) return true;
  if (property == Property::Value) return role == Role::Scalar;
  if (role == Role::Scalar) return false;
  if (property <= Property::Cols) return true;
  return (role == Role::View) == (property >= Property::Shape0 && property <= Property::Overhang);
}

std::vector<std::string> wordsOf(Property property) {
  const auto all = [](Words words) { return std::vector<std::string>(words.begin(), words.end()); };
  switch (property) {
    case Property::Type: return all(kDTypeNames);
    case Property::Kind: return {"integer", "float"};
    case Property::Layout: return all(kLayoutNames);
    case Property::Location: return all(kLocationNames);
    case Property::Pad: return all(kPadNames);
    case Property::Overlap: return all(kOverlapNames);
    default: return {};
  }
}

template <class Enum>
std::int64_t numbered(std::optional<Enum> value) {
  return value ? static_cast<std::int64_t>(*value) : kUnknown;
}

std::int64_t read(Property property, const Tile& tile, const RuleSet& rules) {
  const TileType& type = tile.type;
  switch (property) {
    case Property::Layout: return static_cast<std::int64_t>(type.layout);
    case Property::Rows: return type.capacity.rows;
    case Property::Cols: return type.capacity.cols;
    case Property::Location: return static_cast<std::int64_t>(type.location);
    case Property::ValidRows: return tile.valid.rows;
    case Property::ValidCols: return tile.valid.cols;
    case Property::DynamicExtents:
      return (type.valid.rows == kUnknown ? 1 : 0) + (type.valid.cols == kUnknown ? 1 : 0);
    case Property::Fractal: return type.fractalBytes;
    case Property::BoxRows: return type.box().rows;
    case Property::BoxCols: return type.box().cols;
    case Property::Pad: return static_cast<std::int64_t>(type.pad);
    case Property::Address: return tile.addressBytes;
    case Property::Size: return type.sizeBytes();
    default: return rules.buffer(type.location).capacityBytes;
  }
}

/// 1 if a dimension that the layout takes to be dense is not.
std::int64_t innerGap(const View& view) {
  if (!view.layout) return kUnknown;
  const std::size_t innermost = view.layout == Layout::DN ? 3 : 4;
  const std::size_t outermost = view.layout == Layout::NZ ? 2 : innermost;
  std::int64_t dense = 1;
  for (std::size_t dimension = innermost; dimension >= outermost; --dimension) {
    const std::int64_t stride = view.strideElements[dimension];
    if (stride == kUnknown || view.shape[dimension] == kUnknown) return kUnknown;
    if (view.shape[dimension] > 1 && stride != dense) return 1;
    dense = times(dense, view.shape[dimension]);
  }
  return 0;
}

std::int64_t read(Property property, const View& view) {
  switch (property) {
    case Property::Layout: return numbered(view.layout);
    case Property::Rows: return view.extent().rows;
    case Property::Cols: return view.extent().cols;
    case Property::Stride3: return view.strideElements[3];
    case Property::Stride4: return view.strideElements[4];
    case Property::InnerGap: return innerGap(view);
    case Property::Overhang: return view.overhang;
    default: return view.shape[static_cast<int>(property) - static_cast<int>(Property::Shape0)];
  }
}

}  // namespace

std::optional<Variable> resolveProperty(const Form& form, const std::string& each,
                                        const std::string& name,
                                        std::vector<std::string> arguments) {
  const auto byte = [](auto value) { return static_cast<std::uint8_t>(value); };
  if (arguments.empty()) {
    const auto mode = std::ranges::find(form.modes, name, &Mode::name);
    if (mode == form.modes.end()) return std::nullopt;
    return Variable{name, byte(Property::Mode), byte(mode - form.modes.begin()), 0,
                    (*mode)->values};
  }
  const std::optional<Property> property = named<Property>(name);
  if (!property || arguments.size() != (property == Property::Overlap ? 2 : 1)) {
    throw ExpressionError(
        fmt::format("'{}' is not a property of {} operand(s)", name, arguments.size()));
  }
  std::ranges::replace(arguments, std::string("it"), each);
  const auto first = form.slotNamed(arguments.front());
  const auto second = form.slotNamed(arguments.back());
  if (property == Property::Present) {
    return Variable{fmt::format("present({})", arguments[0]), byte(*property),
                    byte(first.has_value())};
  }
  if (!first || !second) return std::nullopt;
  for (const std::size_t slot : {*first, *second}) {
    if (!appliesTo(*property, form.slots[slot].role)) {
      throw ExpressionError(fmt::format("{} of {} has no '{}'", form.slots[slot].name,
                                        form.instruction->mnemonic, name));
    }
  }
  return Variable{property == Property::Overlap
                      ? fmt::format("overlap({}, {})", arguments[0], arguments[1])
                      : arguments[0] + "." + name,
                  byte(*property), byte(*first), byte(*second), wordsOf(*property)};
}

std::int64_t readProperty(const Variable& variable, const Call& call, const RuleSet& rules) {
  const auto property = static_cast<Property>(variable.property);
  if (property == Property::Present || property == Property::Position) return variable.first;
  if (property == Property::Mode) {
    const auto given = call.modes[variable.first];
    return given ? *given : numbered(call.form->modes[variable.first]->defaultValue);
  }
  const Operand& operand = call.operands[variable.first];
  switch (property) {
    case Property::Type: return static_cast<std::int64_t>(dtypeOf(operand));
    case Property::Bytes: return bytesOf(dtypeOf(operand));
    case Property::Kind: return isFloat(dtypeOf(operand)) ? 1 : 0;
    case Property::Overlap:
      return numbered(
          overlapOf(std::get<Tile>(operand), std::get<Tile>(call.operands[variable.second])));
    default: break;
  }
  if (const auto* tile = std::get_if<Tile>(&operand)) return read(property, *tile, rules);
  if (const auto* view = std::get_if<View>(&operand)) return read(property, *view);
  const auto& scalar = std::get<Scalar>(operand);
  return scalar.known ? saturated(scalar.integer) : kUnknown;
}

}  // namespace tilecert::spec
