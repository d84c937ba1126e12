#include <fmt/format.h>

#include <bit>

#include "targets/aie/vector_unit.hpp"
#include "targets/lowering/lowered_target.hpp"

namespace tilecert::targets::aie {
namespace {

/// Whether `ups` and `srs` join an accumulator with a vector.
bool shiftsBetween(VectorType accumulator, VectorType vector) {
  const int bits = partBitsOf(vector.element);
  const bool isInteger = partOf(vector.element) <= Element::Int64;
  return isAccumulator(accumulator.element) && isInteger && accumulator.lanes == vector.lanes &&
         isComplex(accumulator.element) == isComplex(vector.element) &&
         (partOf(accumulator.element) == Element::Acc48 ? bits <= 32 : bits >= 32);
}

bool multipliesInto(VectorType result, VectorType a, VectorType b) {
  if (a.lanes != result.lanes || b.lanes != result.lanes ||
      isComplex(result.element) != (isComplex(a.element) || isComplex(b.element)))
    return false;
  if (partOf(result.element) == Element::Float)
    return partOf(a.element) == Element::Float && partOf(b.element) == Element::Float;
  return isAccumulator(result.element) && partOf(a.element) <= Element::Int32 &&
         partOf(b.element) <= Element::Int32 &&
         partBitsOf(a.element) + partBitsOf(b.element) <= partBitsOf(result.element);
}

bool hasPiece(VectorType whole, VectorType piece, int index) {
  return whole.element == piece.element && whole.element != Element::Mask &&
         piece.lanes < whole.lanes && index >= 0 && index < whole.lanes / piece.lanes;
}

bool isPlainVector(VectorType type) {
  return !isAccumulator(type.element) && type.element != Element::Mask;
}

/// Sums and comparisons, which take no accumulator.
bool computesOn(VectorType type, bool takesComplex) {
  const Element part = partOf(type.element);
  return (part == Element::Int16 || part == Element::Int32 || part == Element::Float) &&
         type.bits() <= 512 && (takesComplex || !isComplex(type.element));
}

bool suits(const Operation& operation) {
  const VectorType result = operation.result.type;
  const VectorType a = operation.a.type;
  const VectorType b = operation.b.type;
  const VectorType c = operation.c.type;
  const int immediate = operation.immediate;
  const bool isShift = immediate >= -1 && immediate <= 62;
  const VectorType mask{Element::Mask, a.lanes};
  using enum Opcode;
  switch (operation.opcode) {
    case SetRounding: return immediate >= 0 && immediate <= 7;
    case SetSaturation: return immediate == 0 || immediate == 1 || immediate == 3;
    case Upd: return result == a && hasPiece(a, b, immediate);
    case Ext: return hasPiece(a, result, immediate);
    case Cast: return isPlainVector(a) && isPlainVector(result) && a.bits() == result.bits();
    case Ups: return isShift && shiftsBetween(result, a);
    case Srs: return isShift && shiftsBetween(a, result);
    case Mul: return multipliesInto(result, a, b);
    case Mac:
    case Msc: return multipliesInto(result, a, b) && c == result;
    case Add:
    case Sub: return computesOn(a, true) && a == b && a == result;
    case Min:
    case Max: return computesOn(a, false) && a == b && a == result;
    case Abs:
    case Neg: return computesOn(a, operation.opcode == Neg) && a == result;
    case Select: return computesOn(a, true) && a == b && a == result && c == mask;
    default: return computesOn(a, false) && a == b && result == mask;
  }
}

}  // namespace

bool VectorType::exists() const {
  if (!std::has_single_bit(static_cast<unsigned>(lanes)) || lanes > 128) return false;
  if (element == Element::Mask) return lanes <= 32;
  if (!isAccumulator(element)) return bits() >= 128 && bits() <= 1024;
  const int perRegister = partOf(element) == Element::Acc48 ? 8 : 4;
  return parts() == perRegister || parts() == 2 * perRegister;
}

std::string VectorType::spell() const { return fmt::format("v{}{}", lanes, nameOf(element)); }

void check(const Operation& operation) {
  const int sources = sourcesOf(operation.opcode);
  const std::array vectors{operation.result, operation.a, operation.b, operation.c};
  std::string types;
  for (const Vector& vector : std::span(vectors).first(sources == 0 ? 0 : sources + 1)) {
    if (!vector.type.exists())
      throw lowering::MachineFault(fmt::format("the machine has no {}", vector.type.spell()));
    types += vector.type.spell() + ", ";
  }
  if (suits(operation)) return;
  throw lowering::MachineFault(fmt::format("the machine has no {}({}{})", nameOf(operation.opcode),
                                           types, operation.immediate));
}

}  // namespace tilecert::targets::aie
