#include "targets/aie/vectoriser.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "targets/worker/backend.hpp"

namespace tilecert::targets::aie {
namespace {

using lowering::Node;
using lowering::NodeId;
using lowering::Op;
using spec::DType;

constexpr int kPortBits = 256;

/// Wider unsigned integers borrow the signed type, for operations to which the sign is nothing.
Element elementOf(DType type) {
  switch (type) {
    case DType::I8: return Element::Int8;
    case DType::UI8: return Element::UInt8;
    case DType::I16:
    case DType::UI16: return Element::Int16;
    case DType::I32:
    case DType::UI32: return Element::Int32;
    case DType::F32: return Element::Float;
    case DType::I1: return Element::Mask;
    default: throw Unsupported(fmt::format("the AI Engine does not compute on {}", nameOf(type)));
  }
}

void requireOrdered(DType type) {
  if (type == DType::UI16 || type == DType::UI32)
    throw Unsupported(fmt::format("the AI Engine cannot compare or extend {}", nameOf(type)));
}

class Vectoriser {
 public:
  explicit Vectoriser(const lowering::Nest& nest) : nest_(nest), values_(nest.body.nodes.size()) {
    // The shortest vector has 128 bits, and floats and 80-bit products go eight at a time.
    const bool isWide = std::ranges::all_of(nest.body.nodes, [](const Node& node) {
      return node.type == DType::I1 || bytesOf(node.type) == 4;
    });
    body_.lanes = isWide ? 8 : 16;
    if (nest.isCopy()) body_.lanes = kPortBits / bitsOf(nest.outputs[0].dtype);
  }

  VectorBody run() && {
    for (std::size_t output = 0; output < nest_.outputs.size(); ++output)
      store(valueOf(nest_.body.results[output]), firstOutput() + output);
    return std::move(body_);
  }

 private:
  using Sources = std::array<Vector, 3>;

  [[nodiscard]] std::size_t firstOutput() const {
    return nest_.inputs.size() + nest_.counters.size();
  }
  [[nodiscard]] const Node& nodeOf(NodeId id) const { return nest_.body.nodes[id]; }
  [[nodiscard]] VectorType typeOf(const Node& node) const {
    // A copy moves bits of any width.
    if (nest_.isCopy()) return {Element::Int32, kPortBits / 32};
    return {elementOf(node.type), body_.lanes};
  }

  Vector fresh(VectorType type) { return {registers_++, type}; }

  Vector emit(Opcode opcode, VectorType type, const Sources& x, int immediate = 0) {
    return body_.operations
        .emplace_back(Operation{opcode, fresh(type), x[0], x[1], x[2], immediate})
        .result;
  }

  static VectorType halfOf(VectorType type) { return {type.element, type.lanes / 2}; }
  Vector half(Vector whole, int which) {
    return emit(Opcode::Ext, halfOf(whole.type), {whole}, which);
  }
  Vector joined(Vector low, Vector high) {
    const VectorType type{low.type.element, 2 * low.type.lanes};
    return emit(Opcode::Upd, type, {emit(Opcode::Upd, type, {fresh(type), low}, 0), high}, 1);
  }

  std::size_t pointerInto(std::size_t buffer) {
    body_.bufferOfPointer.push_back(buffer);
    return body_.bufferOfPointer.size() - 1;
  }

  Vector load(VectorType type, std::size_t buffer) {
    const std::size_t pointer = pointerInto(buffer);
    const auto piece = [&](VectorType pieceType) {
      return body_.loads.emplace_back(Transfer{fresh(pieceType), pointer}).vector;
    };
    if (type.bits() <= kPortBits) return piece(type);
    const Vector low = piece(halfOf(type));
    return joined(low, piece(halfOf(type)));
  }

  void store(Vector value, std::size_t buffer) {
    const std::size_t pointer = pointerInto(buffer);
    if (value.type.bits() <= kPortBits) return body_.stores.push_back({value, pointer});
    for (const int which : {0, 1}) body_.stores.push_back({half(value, which), pointer});
  }

  /// From one integer type to another, through an accumulator.
  Vector resized(Vector value, Element to) {
    if (value.type.element == to) return value;
    const Vector wide = emit(Opcode::Ups, {Element::Acc48, value.type.lanes}, {value});
    return emit(Opcode::Srs, {to, value.type.lanes}, {wide});
  }

  /// Only multiplication takes 8 bits as they are.
  Vector laneWise(Opcode opcode, VectorType type, Sources x) {
    for (Vector& source : std::span(x).first(sourcesOf(opcode))) {
      if (partBitsOf(source.type.element) == 8) source = resized(source, Element::Int16);
    }
    if (partBitsOf(type.element) != 8) return emit(opcode, type, x);
    return resized(emit(opcode, {Element::Int16, type.lanes}, x), type.element);
  }

  /// `x[0] * x[1]`, with `x[2]` as the opcode says.
  Vector product(Opcode opcode, VectorType type, Sources x) {
    const bool isLong = partBitsOf(x[0].type.element) + partBitsOf(x[1].type.element) > 48;
    if (isLong && type.lanes > 8) {
      std::array<Vector, 2> halves;
      for (const int which : {0, 1}) {
        Sources pieces;
        for (int index = 0; index < sourcesOf(opcode); ++index)
          pieces[index] = half(x[index], which);
        halves[which] = product(opcode, halfOf(type), pieces);
      }
      return joined(halves[0], halves[1]);
    }
    if (type.element == Element::Float) return emit(opcode, type, x);
    const VectorType accumulator{isLong ? Element::Acc80 : Element::Acc48, type.lanes};
    if (opcode != Opcode::Mul) x[2] = emit(Opcode::Ups, accumulator, {x[2]});
    return emit(Opcode::Srs, type, {emit(opcode, accumulator, x)});
  }

  /// The multiplier extends its operands itself.
  Vector factor(NodeId id) {
    const Node& node = nodeOf(id);
    if (node.op != Op::Convert || isFloat(node.type)) return valueOf(id);
    const DType from = nodeOf(node.operands[0]).type;
    const bool extends = !isFloat(from) && !isUnsigned(from) && from != DType::I1 &&
                         bitsOf(from) < bitsOf(node.type) && !node.saturates;
    return valueOf(extends ? node.operands[0] : id);
  }

  Vector multiplied(const Node& node, Opcode opcode, Vector sum = {}) {
    return product(opcode, typeOf(node), {factor(node.operands[0]), factor(node.operands[1]), sum});
  }

  Vector converted(const Node& node) {
    const DType from = nodeOf(node.operands[0]).type;
    const Element to = typeOf(node).element;
    const Vector value = valueOf(node.operands[0]);
    if (isFloat(from) || isFloat(node.type) || from == DType::I1)
      throw Unsupported("only the vector unit is modelled, which converts between integers alone");
    if (node.saturates || bitsOf(node.type) > bitsOf(from)) requireOrdered(from);
    if (!node.saturates) return resized(value, to);
    requireOrdered(node.type);
    const auto setSaturation = [&](Saturation mode) {
      body_.operations.push_back(
          {.opcode = Opcode::SetSaturation, .immediate = static_cast<int>(mode)});
    };
    setSaturation(Saturation::Clamp);
    const Vector result = resized(value, to);
    setSaturation(Saturation::None);
    return result;
  }

  Vector computed(const Node& node) {
    const VectorType type = typeOf(node);
    switch (node.op) {
      case Op::Input: return load(type, node.literal);
      case Op::Counter: return load(type, nest_.inputs.size() + node.literal);
      case Op::Held: body_.updates = true; return load(type, firstOutput() + node.literal);
      case Op::Scalar:
      case Op::Constant:
        return body_.splats.emplace_back(Splat{fresh(type), node.literal, node.op == Op::Scalar})
            .vector;
      case Op::Bitcast: return emit(Opcode::Cast, type, {valueOf(node.operands[0])});
      case Op::Convert: return converted(node);
      case Op::Multiply: return multiplied(node, Opcode::Mul);
      case Op::Select:
        return laneWise(
            Opcode::Select, type,
            {valueOf(node.operands[1]), valueOf(node.operands[2]), valueOf(node.operands[0])});
      default: break;
    }
    for (const int side : {1, 0}) {
      const Node& term = nodeOf(node.operands[side]);
      if (node.op == Op::Add && term.op == Op::Multiply)
        return multiplied(term, Opcode::Mac, valueOf(node.operands[1 - side]));
    }
    // The rest that the machine has go by the same names.
    const std::optional<Opcode> opcode = spec::named<Opcode>(spec::nameOf(node.op));
    if (!opcode) {
      throw Unsupported(
          fmt::format("the modelled vector unit has no operation for {}", spec::nameOf(node.op)));
    }
    const std::array kOrdering{Op::Minimum, Op::Maximum, Op::Absolute, Op::Less, Op::LessOrEqual};
    if (std::ranges::count(kOrdering, node.op) > 0) requireOrdered(nodeOf(node.operands[0]).type);
    Sources x;
    for (std::size_t index = 0; index < arityOf(node.op); ++index)
      x[index] = valueOf(node.operands[index]);
    return laneWise(*opcode, type, x);
  }

  /// On demand, so that a product that a `mac` takes in is not computed by itself.
  Vector valueOf(NodeId id) {
    std::optional<Vector>& value = values_[id];
    if (!value) value = computed(nodeOf(id));
    return *value;
  }

  const lowering::Nest& nest_;
  VectorBody body_;
  std::vector<std::optional<Vector>> values_;
  std::size_t registers_ = 0;
};

}  // namespace

VectorBody vectorise(const lowering::Nest& nest) { return Vectoriser(nest).run(); }

}  // namespace tilecert::targets::aie
