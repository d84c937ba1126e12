#include "interpreter/instructions/transfer.hpp"

#include "interpreter/drivers/convert.hpp"
#include "interpreter/drivers/map.hpp"
#include "interpreter/instructions/formulas.hpp"

namespace tilecert::interpreter {

Result readForTransfer(Step& step, Extent region, DType type) {
  Result result{step.read("src", region), step.latitudeOf("src")};
  const DType from = result.values.dtype;
  if (step.call().mode("reluPreMode") == "normal_relu")
    result = combine(step, kRelu, {std::move(result.values)}, from);
  const bool converts = step.call().tile("src").type.location == spec::Location::Acc ||
                        bytesOf(from) != bytesOf(type);
  if (converts && from != type) return convert(step, std::move(result.values), {from, type});
  result.values.dtype = type;
  return result;
}

}  // namespace tilecert::interpreter
