#include "spec/program/environment.hpp"

#include <fmt/format.h>

#include <utility>

#include "spec/core/placement.hpp"
#include "spec/program/arithmetic.hpp"

namespace tilecert::spec {

View viewOfType(const ViewType& type) {
  View view{
      .dtype = type.dtype, .shape = type.shape, .offsetElements = kUnknown, .rank = type.rank};
  view.strideElements =
      type.strideElements.value_or(Dimensions{kUnknown, kUnknown, kUnknown, kUnknown, kUnknown});
  view.layout = inferLayout(view);
  // A memref cannot name its layout, so it is not taken for boxes just because its rows are 32
  // bytes.
  if (view.layout == Layout::NZ && view.rank < kViewRank) view.layout = Layout::ND;
  return view;
}

std::int64_t Environment::integer(ValueId value) const {
  const auto& scalar = std::get<Scalar>(values_[value]);
  return scalar.known ? saturated(scalar.integer) : kUnknown;
}

Tile Environment::declaredTile(ValueId value) const {
  const TileType type = profile_->normalised(std::get<TileType>(function_->typeOf(value)));
  return {type, type.valid, kUnknown};
}

void Environment::setUnknown(ValueId value) {
  const Type& type = function_->typeOf(value);
  if (std::holds_alternative<TileType>(type)) {
    values_[value] = std::make_shared<Tile>(declaredTile(value));
  } else if (const auto* view = std::get_if<ViewType>(&type)) {
    values_[value] = viewOfType(*view);
  } else if (std::holds_alternative<PointerType>(type)) {
    values_[value] = Pointer{};
  } else {
    values_[value] = Scalar{.dtype = dtypeOf(type)};
  }
}

Operand Environment::operand(ValueId value) const {
  if (const auto* handle = std::get_if<TileHandle>(&values_[value])) return **handle;
  if (const auto* view = std::get_if<View>(&values_[value])) return *view;
  return std::get<Scalar>(values_[value]);
}

Value Environment::arithmetic(const Operation& operation) const {
  const auto& a = std::get<Scalar>(values_[operation.operands.front()]);
  const ArithmeticShape shape = operation.arithmetic->shape;
  if (shape == ArithmeticShape::Select) return values_[operation.operands[a.integer != 0 ? 1 : 2]];
  const auto& b = std::get<Scalar>(values_[operation.operands.back()]);
  const DType type = dtypeOf(function_->typeOf(operation.results[0]));
  if (!b.known) return Scalar{.dtype = type};
  if (shape == ArithmeticShape::Compare) {
    return Scalar{type, true, compareScalars(operation.words[0], a, b).value_or(false) ? 1 : 0};
  }
  const std::optional<Scalar> result = operation.arithmetic->compute(a, b);
  if (!result) {
    fail(operation.position, "run.arithmetic",
         fmt::format("arith.{} is undefined for {}", operation.arithmetic->name,
                     isFloat(a.dtype) ? fmt::format("{}", a.real)
                                      : fmt::format("{} and {}", a.integer, b.integer)));
  }
  return Scalar{type, true, integerOfBits(type, result->integer), result->real};
}

Tile& Environment::allocate(const Operation& operation) {
  Tile made = declaredTile(operation.results[0]);
  const std::vector<ValueId>& given = operation.operands;
  made.addressBytes = given[0] == kNoValue ? 0 : integer(given[0]);
  if (given[0] == kNoValue) made.ownBuffer = std::make_shared<OwnBuffer>();
  if (given[1] != kNoValue) made.valid.rows = integer(given[1]);
  if (given[2] != kNoValue) made.valid.cols = integer(given[2]);
  values_[operation.results[0]] = std::make_shared<Tile>(std::move(made));
  return tile(operation.results[0]);
}

void Environment::reshape(const Operation& operation, Call& call) {
  const bool hasResult = !operation.results.empty();
  const ValueId destination = hasResult ? operation.results[0] : operation.operands[1];
  if (hasResult) {
    Tile made = declaredTile(destination);
    if (made.valid.rows == kUnknown) made.valid.rows = made.type.capacity.rows;
    if (made.valid.cols == kUnknown) made.valid.cols = made.type.capacity.cols;
    values_[destination] = std::make_shared<Tile>(made);
  }
  const Tile& source = tile(operation.operands[0]);
  placeOn(tile(destination), source);
  call.operands = {source, tile(destination)};
}

void Environment::place(const Operation& operation, Call& call) {
  const std::vector<ValueId>& operands = operation.operands;
  const Tile source = tile(operands[0]);
  const bool hasResult = !operation.results.empty();
  if (hasResult) setUnknown(operation.results[0]);
  Tile& placed = tile(hasResult ? operation.results[0] : operands.back());
  if (operation.form->slotNamed("indexRow")) {
    const Extent corner{integer(operands[1]), integer(operands[2])};
    // A tile that the program declared keeps the pitch of its own type.
    placeWindow(placed, source, corner, hasResult ? source.pitch() : placed.type.capacity);
    if (hasResult) placed.valid = validPartOf(placed.type.capacity, corner, source.valid);
  } else {
    placeScales(placed, source);
  }
  call.operands = {source};
  for (const ValueId value : std::span(operands).subspan(1))
    call.operands.push_back(operand(value));
  if (hasResult) call.operands.emplace_back(placed);
}

Value Environment::query(const Operation& operation) const {
  const Value& source = values_[operation.operands[0]];
  const Type& type = function_->typeOf(operation.results[0]);
  const auto* view = std::get_if<View>(&source);
  if (std::holds_alternative<PointerType>(type))
    return view == nullptr ? Pointer{} : Pointer{view->buffer, view->offsetElements};
  if (!std::holds_alternative<DType>(type)) return source;
  // Only a core can answer these.
  if (operation.form->instruction->needsCompany()) return Scalar{.dtype = dtypeOf(type)};
  const std::int64_t index = integer(operation.operands[1]);
  if (index < 0 || std::cmp_greater_equal(index, view->rank)) return Scalar{};
  const bool wantsExtent = operation.form->instruction->mnemonic == "get_tensor_view_dim";
  const std::int64_t number =
      (wantsExtent ? view->shape : view->strideElements)[kViewRank - view->rank + index];
  return Scalar{DType::Index, number != kUnknown, number};
}

/// An extent that the type states must be the one given, and stands in for one that is unknown.
View Environment::bindView(const Operation& operation, View view) {
  const auto& type = std::get<ViewType>(function_->typeOf(operation.results[0]));
  // A partition's type may drop or merge dimensions, and then says nothing about each of them.
  const bool sameRank = type.rank == (operation.operands.size() - 1) / 2;
  for (std::size_t dimension = 0; dimension < kViewRank; ++dimension) {
    std::int64_t& given = view.shape[dimension];
    const std::int64_t stated = sameRank ? type.shape[dimension] : kUnknown;
    if (given == kUnknown) given = stated;
    if (given != kUnknown && (given < 0 || (stated != kUnknown && given != stated))) {
      fail(operation.position, "structure.type",
           fmt::format("expected an extent of {}, found {}",
                       stated == kUnknown ? "0 or more" : std::to_string(stated), given));
    }
  }
  values_[operation.results[0]] = view;
  return view;
}

View Environment::makeView(const Operation& operation) {
  const std::size_t rank = (operation.operands.size() - 1) / 2;
  const auto& pointer = std::get<Pointer>(values_[operation.operands[0]]);
  View view{.dtype = dtypeOf(function_->typeOf(operation.results[0])),
            .buffer = pointer.buffer,
            .offsetElements = pointer.offsetElements,
            .rank = rank};
  for (std::size_t index = 0; index < rank; ++index) {
    view.shape[kViewRank - rank + index] = integer(operation.operands[1 + index]);
    view.strideElements[kViewRank - rank + index] = integer(operation.operands[1 + rank + index]);
  }
  view.layout = operation.words.empty() ? inferLayout(view) : named<Layout>(operation.words[0]);
  return bindView(operation, view);
}

View Environment::partition(const Operation& operation) {
  const std::size_t rank = (operation.operands.size() - 1) / 2;
  View view = std::get<View>(values_[operation.operands[0]]);
  for (std::size_t index = 0; index < rank; ++index) {
    const std::size_t dimension = kViewRank - rank + index;
    const std::int64_t offset = integer(operation.operands[1 + index]);
    const std::int64_t size = integer(operation.operands[1 + rank + index]);
    const std::int64_t excess = plus(plus(offset, size), times(view.shape[dimension], -1));
    view.overhang = std::max({view.overhang, excess, times(offset, -1)});
    view.offsetElements = plus(view.offsetElements, times(offset, view.strideElements[dimension]));
    view.shape[dimension] = size;
  }
  return bindView(operation, view);
}

bool Environment::evaluate(const Operation& operation, Call& call) {
  const std::vector<ValueId>& operands = operation.operands;
  call.form = operation.form;
  call.modes = operation.modes;
  call.operands.clear();
  switch (operation.kind) {
    case OpKind::Constant: values_[operation.results[0]] = operation.literal; break;
    case OpKind::Arithmetic:
      if (std::get<Scalar>(values_[operands[0]]).known) {
        values_[operation.results[0]] = arithmetic(operation);
      } else {
        setUnknown(operation.results[0]);
      }
      break;
    case OpKind::AllocTile: call.operands.emplace_back(allocate(operation)); break;
    case OpKind::Assign:
      tile(operands[0]).addressBytes = integer(operands[1]);
      tile(operands[0]).ownBuffer = nullptr;
      tile(operands[0]).parentCapacity.reset();
      if (!operation.results.empty()) values_[operation.results[0]] = values_[operands[0]];
      call.operands.push_back(operand(operands[0]));
      break;
    case OpKind::SetValidShape:
      tile(operands[0]).valid = {integer(operands[1]), integer(operands[2])};
      call.operands.push_back(operand(operands[0]));
      break;
    case OpKind::Reshape: reshape(operation, call); break;
    case OpKind::Place: place(operation, call); break;
    case OpKind::MakeView: call.operands.emplace_back(makeView(operation)); break;
    case OpKind::Partition: call.operands.emplace_back(partition(operation)); break;
    case OpKind::Query: values_[operation.results[0]] = query(operation); [[fallthrough]];
    default:
      for (const ValueId value : operands) call.operands.push_back(operand(value));
  }
  return operation.form != nullptr;
}

}  // namespace tilecert::spec
