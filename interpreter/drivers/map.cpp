#include "interpreter/drivers/map.hpp"

namespace tilecert::interpreter {
namespace {

void computeReals(const Kernel& kernel, const std::vector<Matrix>& sources, Matrix& result) {
  PerSource<std::vector<double>> numbers;
  PerSource<const double*> columns{};
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (index < sources.size()) numbers[index] = sources[index].numbers();
    columns[index] = numbers[std::min(index, sources.size() - 1)].data();
  }
  std::vector<double> values(result.size());
  kernel.onReals(columns, values);
  result.setNumbers(values);
}

void computeIntegers(const Step& step, const Kernel& kernel, const std::vector<Matrix>& sources,
                     Matrix& result) {
  PerSource<Integer> elements{};
  Origin noResult = kDefined;
  for (std::int64_t element = 0; element < result.size(); ++element) {
    for (std::size_t index = 0; index < sources.size(); ++index) {
      elements[index] = Integer::ofBits(result.dtype, sources[index].bits(element));
    }
    const Integer value = kernel.onIntegers(elements);
    result.setBits(element, static_cast<std::uint64_t>(value.value));
    if (value.defined) continue;
    if (noResult == kDefined) noResult = step.origin(Reason::NoResult);
    result.setUndefined(element, noResult);
  }
}

/// Walks every path through the choices that the formula leaves to a target.
Allowance allowanceOf(const Kernel& kernel, const std::vector<Matrix>& sources,
                      std::int64_t element, DType type, const spec::Accuracy& accuracy,
                      bool mayFlush) {
  Choices choices(type, mayFlush, accuracy.composed);
  PerSource<Open> elements{};
  for (std::size_t index = 0; index < sources.size(); ++index) {
    elements[index] = {sources[index].number(element), sources[index].dtype, &choices};
  }
  Allowance allowance;
  do {
    const double exact = kernel.onOpen(elements).unrounded;
    if (choices.notes.unspecified) return Allowance::anything();
    const double scale = choices.notes.boundScale;
    allowance.allowNear(type, exact, {accuracy.ulp * scale, accuracy.grossUlp * scale}, mayFlush);
    if (exact == 0 && choices.notes.eitherZero) allowance.allowZeros();
  } while (choices.nextPath());
  return allowance;
}

}  // namespace

Result combine(const Step& step, const Kernel& kernel, std::vector<Matrix> sources,
               DType resultType) {
  Result result{Matrix(resultType, sources.front().extent)};
  if (isFloat(resultType) ? kernel.onReals == nullptr : kernel.onIntegers == nullptr) {
    throw spec::InputError(step.call().mnemonic(),
                           "the tables allow a type for which the instruction has no meaning");
  }
  if (isFloat(resultType)) {
    computeReals(kernel, sources, result.values);
  } else {
    computeIntegers(step, kernel, sources, result.values);
  }
  for (const Matrix& source : sources) {
    for (std::int64_t element = 0; !source.allDefined() && element < source.size(); ++element) {
      result.values.setUndefined(element, source.undefinedBy(element));
    }
  }
  if (isFloat(resultType)) {
    result.latitude = [kernel, resultType,
                       sources = std::make_shared<const std::vector<Matrix>>(std::move(sources)),
                       accuracy = step.accuracy(resultType),
                       mayFlush = step.profile().mayFlushSubnormals](std::int64_t i,
                                                                     std::int64_t j) {
      return allowanceOf(kernel, *sources, sources->front().index(i, j), resultType, accuracy,
                         mayFlush);
    };
  }
  return result;
}

void map(Step& step, const Kernel& kernel) {
  const Extent domain = step.valid("dst");
  // A scalar takes the type of the tile that it is combined with.
  const DType scalarType = step.dtype(step.call().has("src") ? "src" : "dst");
  std::vector<Matrix> sources;
  for (const spec::Slot& slot : step.call().form->slots) {
    if (slot.role == spec::Role::Scalar)
      sources.push_back(step.scalar(slot.name, scalarType, domain));
    if (slot.role == (slot.isOutput ? spec::Role::Update : spec::Role::Tile))
      sources.push_back(step.read(slot.name, domain));
  }
  step.write("dst", combine(step, kernel, std::move(sources), step.dtype("dst")));
}

Matrix repeated(Step& step, std::string_view tile, Extent pattern, Extent extent) {
  std::vector<std::int64_t> colOf(extent.cols);
  for (std::int64_t j = 0; j < extent.cols; ++j) colOf[j] = j % pattern.cols;
  const std::int64_t pitch = pattern.rows == 1 ? 0 : pattern.cols;
  return gathered(step.read(tile, pattern), extent,
                  [&](std::int64_t i, std::int64_t j) { return i * pitch + colOf[j]; });
}

}  // namespace tilecert::interpreter
