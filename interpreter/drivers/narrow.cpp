#include "interpreter/drivers/narrow.hpp"

#include <cmath>
#include <memory>

#include "interpreter/numbers/integer.hpp"

namespace tilecert::interpreter {
namespace {

std::uint64_t saturatedBits(DType type, double value) {
  if (isFloat(type))
    return bitsOfReal(type, std::clamp(value, -formatOf(type).maxFinite, formatOf(type).maxFinite));
  const auto [lowest, highest] = rangeOf(type);
  if (std::isnan(value)) return 0;
  return static_cast<std::int64_t>(
      std::clamp(std::nearbyint(value), static_cast<double>(lowest), static_cast<double>(highest)));
}

struct Narrowed {
  DType type;
  std::vector<Matrix> sources;
  Narrowing formula;
  bool mayFlush;

  [[nodiscard]] Unrounded at(std::int64_t element) const {
    std::array<double, 4> numbers{};
    bool flushes = false;
    for (std::size_t index = 0; index < sources.size(); ++index) {
      numbers[index] = sources[index].number(element);
      flushes |=
          mayFlush && isFloat(sources[index].dtype) && isTiny(sources[index].dtype, numbers[index]);
    }
    Unrounded result = formula(numbers);
    result.open |= flushes || std::isnan(result.values[0]);
    return result;
  }

  [[nodiscard]] Allowance allowanceOf(std::int64_t element) const {
    const Unrounded unrounded = at(element);
    if (unrounded.open) return Allowance::anything();
    Allowance allowance;
    for (const double value : unrounded.values) {
      const double rounded = Matrix::numberOfBits(type, saturatedBits(type, value));
      allowance.allow(rounded);
      if (!isFloat(type)) continue;
      if (unrounded.mayOverflow || std::isinf(value)) allowance.allow(roundTo(type, value));
      if (rounded == 0 || (mayFlush && isTiny(type, value))) allowance.allowZeros();
    }
    return allowance;
  }
};

}  // namespace

Result narrow(const Step& step, DType type, std::vector<Matrix> sources, Narrowing formula) {
  Result result{Matrix(type, sources.front().extent)};
  const auto work = std::make_shared<const Narrowed>(
      Narrowed{type, std::move(sources), std::move(formula), step.profile().mayFlushSubnormals});
  for (std::int64_t element = 0; element < result.values.size(); ++element)
    result.values.setBits(element, saturatedBits(type, work->at(element).values[0]));
  for (const Matrix& source : work->sources) result.values.inheritUndefined(source);
  result.latitude = [work](std::int64_t i, std::int64_t j) {
    return work->allowanceOf(work->sources.front().index(i, j));
  };
  return result;
}

}  // namespace tilecert::interpreter
