#include "conformance/generate/draft.hpp"

#include <numeric>

namespace tilecert::conformance {
namespace {

using spec::Extent;
using spec::Layout;
using spec::Location;
using spec::Role;

/// The values of R, C, K, B and W.
using Measures = std::array<std::int64_t, spec::kMeasureNames.size()>;

std::int64_t blockElements(spec::DType dtype) { return spec::kBlockBytes / bytesOf(dtype); }

/// Fits the boxes of every layout that the matrix unit's routes pass through.
std::int64_t matrixUnitGranule(spec::DType dtype) { return isFloat(dtype) ? 16 : 32; }

Extent evaluate(const spec::OperandRecipe& recipe, const Measures& measures) {
  const auto read = [&](const spec::Variable& variable) { return measures[variable.property]; };
  return {recipe.rows.evaluate(read), recipe.cols.evaluate(read)};
}

class Realiser {
 public:
  explicit Realiser(const Draft& draft)
      : draft_(draft), stratum_(draft.stratum), recipe_(*draft.stratum.recipe) {
    const Extent granule = granuleOf(stratum_);
    const auto measuresOf = [&](const Domain& domain) {
      return Measures{domain[0] * granule.rows, domain[1] * granule.cols, domain[2],
                      blockElements(stratum_.firstType), 0};
    };
    actual_ = measuresOf(draft.domain);
    limit_ = measuresOf(draft.limit);
    if (!recipe_.sharedCapacities) return;
    // A bias moves in units of 64 bytes.
    const bool hasBias =
        std::ranges::count(recipe_.operands, Location::Bias, &spec::OperandRecipe::location) > 0;
    const std::int64_t unit =
        stratum_.usesMatrixUnit()
            ? matrixUnitGranule(hasBias ? spec::DType::I8 : stratum_.firstType)
            : 1;
    limit_[0] = spec::roundUp(limit_[0] + draft.slack[0].rows * granule.rows, unit);
    limit_[1] =
        spec::roundUp(limit_[1] + draft.slack[0].cols * std::max(granule.cols, limit_[3]), unit);
    limit_[2] = spec::roundUp(limit_[2] + draft.slack[1].cols * limit_[3], unit);
  }

  Case realise() {
    Case tuple{
        stratum_.tables,    stratum_.profile, stratum_.subject,
        recipe_.form,       stratum_.modes,   std::vector<CaseOperand>(recipe_.operands.size()),
        draft_.guarded,     draft_.atTop,     draft_.scalarPartner,
        draft_.evenPadding, draft_.flavour,   draft_.seed};
    // Scratch comes last, since its size may depend on the others' capacities.
    for (const bool scratch : {false, true}) {
      for (std::size_t index = 0; index < tuple.operands.size(); ++index) {
        const Role role = recipe_.form->slots[index].role;
        if ((role == Role::Scratch) != scratch) continue;
        if (role == Role::Scalar) {
          tuple.operands[index] = {spec::Scalar{stratum_.typeOf(index)}};
        } else {
          tuple.operands[index] = role == Role::View ? view(index) : tile(index, tuple);
        }
      }
    }
    return tuple;
  }

 private:
  [[nodiscard]] std::optional<std::size_t> hostOf(std::size_t index) const {
    if (draft_.alias && draft_.alias->second == index && draft_.alias->first < index)
      return draft_.alias->first;
    for (std::size_t earlier = 0; recipe_.operands[index].inPlace && earlier < index; ++earlier) {
      if (recipe_.operands[earlier].location == recipe_.operands[index].location) return earlier;
    }
    return std::nullopt;
  }

  CaseOperand tile(std::size_t index, const Case& tuple) {
    const spec::OperandRecipe& recipe = recipe_.operands[index];
    spec::TileType type{.location = recipe.location,
                        .dtype = stratum_.typeOf(index),
                        .capacity = evaluate(recipe, limit_),
                        .layout = recipe.layout,
                        .fractalBytes = recipe.location == Location::Acc ? 1024 : 512,
                        .pad = recipe.padded ? draft_.pad : spec::Pad::Null};
    if (!recipe_.sharedCapacities) {
      type.capacity.rows += draft_.slack[index].rows;
      const bool isOneColumn = recipe.layout == Layout::DN && recipe.cols.variables().empty();
      if (!isOneColumn)
        type.capacity.cols += draft_.slack[index].cols *
                              (recipe.layout == Layout::DN ? 1 : blockElements(type.dtype));
    }
    conform(type);
    std::optional<std::size_t> host = hostOf(index);
    if (host && tuple.operands[*host].tile() == nullptr) host.reset();
    if (host)
      type.capacity = tuple.is("treshape") ? reshaped(type, tuple.tile(*host).type.sizeBytes())
                                           : tuple.tile(*host).type.capacity;
    const Extent valid = recipe.whollyValid ? type.capacity : evaluate(recipe, actual_);
    const bool isConstant = recipe.rows.variables().empty() && recipe.cols.variables().empty();
    const bool isStatic =
        recipe.whollyValid || isConstant || (draft_.staticOperands >> index & 1U) != 0;
    type.valid = isStatic ? valid : Extent{spec::kUnknown, spec::kUnknown};
    limit_[4] = actual_[4] = std::max(limit_[4], type.capacity.cols);
    return {spec::Tile{type, valid}, host};
  }

  /// The shape nearest to the wish that has exactly that many bytes.
  static Extent reshaped(const spec::TileType& wish, std::int64_t sizeBytes) {
    const bool byRows = isOuterRowMajor(wish.layout);
    const std::int64_t lines =
        std::gcd(sizeBytes / spec::kBlockBytes, byRows ? wish.capacity.rows : wish.capacity.cols);
    const std::int64_t length = sizeBytes / lines / bytesOf(wish.dtype);
    return byRows ? Extent{lines, length} : Extent{length, lines};
  }

  /// Splits the domain over five dimensions.
  [[nodiscard]] spec::Dimensions shapeOf(Layout layout, Extent extent, spec::DType dtype) const {
    const bool isAccumulator = recipe_.operands[0].location == Location::Acc;
    spec::Dimensions shape{1, 1, 1, extent.rows, extent.cols};
    if (layout == Layout::NZ) {
      const std::int64_t boxCols = isAccumulator ? 16 : blockElements(dtype);
      shape = {1, extent.cols / boxCols, extent.rows / 16, 16, boxCols};
    }
    if (!draft_.fiveDimensions) return shape;
    std::int64_t& inner = shape[layout == Layout::NZ ? 1 : 3 + (layout == Layout::DN ? 1 : 0)];
    for (std::size_t dimension = 0; dimension < (layout == Layout::NZ ? 1 : 3); ++dimension) {
      shape[dimension] = std::gcd(inner, draft_.outerExtents[dimension]);
      inner /= shape[dimension];
    }
    return shape;
  }

  [[nodiscard]] CaseOperand view(std::size_t index) const {
    const spec::OperandRecipe& recipe = recipe_.operands[index];
    Extent extent = evaluate(recipe, actual_);
    extent.rows *= draft_.prefetchFactor;
    const bool boxed = recipe.layout == Layout::NZ;
    CaseOperand operand{.value = spec::View{stratum_.typeOf(index), recipe.layout,
                                            shapeOf(recipe.layout, extent, stratum_.typeOf(index))},
                        .rank = boxed || draft_.fiveDimensions ? 5U : 2U};
    spec::View& made = *operand.view();
    const auto innermostFirst = recipe.layout == Layout::DN ? std::array{3U, 4U, 2U, 1U, 0U}
                                                            : std::array{4U, 3U, 2U, 1U, 0U};
    std::int64_t stride = 1;
    for (std::size_t level = 0; level < operand.rank; ++level) {
      const std::size_t dimension = innermostFirst[level];
      const bool isDense = level < (boxed ? 3 : 1);
      if (!isDense) stride += draft_.gaps[level] * (boxed ? made.shape[4] : 1);
      operand.offsets[dimension] = boxed && level < 2 ? 0 : draft_.offsets[level];
      made.strideElements[dimension] = stride;
      stride *= operand.offsets[dimension] + made.shape[dimension];
    }
    return operand;
  }

  const Draft& draft_;
  const Stratum& stratum_;
  const spec::Recipe& recipe_;
  Measures actual_{};
  Measures limit_{};
};

}  // namespace

spec::DType Stratum::typeOf(std::size_t operand) const {
  const spec::OperandRecipe& wanted = recipe->operands[operand];
  return wanted.fixedType.value_or(wanted.takesSecondType ? secondType : firstType);
}

bool Stratum::usesMatrixUnit() const {
  return std::ranges::any_of(recipe->operands, [](const spec::OperandRecipe& operand) {
    return operand.location != Location::Vec;
  });
}

Extent granuleOf(const Stratum& stratum) {
  Extent granule;
  const std::vector<spec::OperandRecipe>& operands = stratum.recipe->operands;
  const bool isTransfer = stratum.recipe->form->instruction->family == "memory";
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const spec::OperandRecipe& operand = operands[index];
    const std::int64_t block = blockElements(stratum.typeOf(index));
    // Views count as Vec here.
    if (operand.location == Location::Vec && isBoxed(operand.layout)) {
      granule = operand.layout == Layout::ZN
                    ? Extent{block, std::max<std::int64_t>(block, 16)}
                    : Extent{16, operands[0].location == Location::Acc ? 16 : block};
    } else if (operand.location == Location::Mat && !isBoxed(operand.layout) && isTransfer) {
      (operand.layout == Layout::ND ? granule.cols : granule.rows) = block;
    }
  }
  return granule;
}

void conform(spec::TileType& type) {
  Extent unit = type.box();
  if (type.layout == Layout::ND) unit.cols = blockElements(type.dtype);
  if (type.layout == Layout::DN) unit.rows = blockElements(type.dtype);
  if (isBoxed(type.layout) && type.location != Location::Vec)
    unit = {matrixUnitGranule(type.dtype), matrixUnitGranule(type.dtype)};
  type.capacity = {spec::roundUp(type.capacity.rows, unit.rows),
                   spec::roundUp(type.capacity.cols, unit.cols)};
}

Case realise(const Draft& draft) { return Realiser(draft).realise(); }

}  // namespace tilecert::conformance
