#include "interpreter/drivers/map.hpp"
#include "interpreter/drivers/mask.hpp"
#include "interpreter/instructions/families.hpp"
#include "interpreter/instructions/formulas.hpp"

namespace tilecert::interpreter {
namespace {

void tadds(Step& step) { map(step, kAdd); }
void tsubs(Step& step) { map(step, kSubtract); }
void tmuls(Step& step) { map(step, kMultiply); }
void tmaxs(Step& step) { map(step, kMaximum); }
void tmins(Step& step) { map(step, kMinimum); }
void tpows(Step& step) { map(step, kPower); }
void tfmods(Step& step) { map(step, kFmod); }
void trems(Step& step) { map(step, remainderOn(step.profile())); }
void taddsc(Step& step) { map(step, kAddTwice); }
void tsubsc(Step& step) { map(step, kSubtractThenAdd); }
void taxpy(Step& step) { map(step, kMultiplyAdd); }
void tlrelu(Step& step) { map(step, kLeakyRelu); }
void tands(Step& step) { map(step, kAnd); }
void tors(Step& step) { map(step, kOr); }
void txors(Step& step) { map(step, kXor); }
void tshls(Step& step) { map(step, kShiftLeft); }
void tshrs(Step& step) { map(step, kShiftRight); }

void tdivs(Step& step) {
  const bool scalarComesFirst = step.call().form->slotNamed("scalar") == 0;
  map(step,
      scalarComesFirst ? kDivide : onNumbers([](auto a, auto b) { return divideByScalar(a, b); }));
}

void texpands(Step& step) {
  const spec::Tile& dst = step.call().tile("dst");
  const Extent domain = dst.type.location == spec::Location::Mat ? dst.type.capacity : dst.valid;
  step.write("dst", {step.scalar("scalar", dst.type.dtype, domain)});
}

void tcmps(Step& step) {
  const Extent domain = step.valid("src");
  Matrix other = step.call().has("first") ? repeated(step, "first", {1, 1}, domain)
                                          : step.scalar("scalar", step.dtype("src"), domain);
  step.write("dst", compare(step, step.read("src"), std::move(other)));
}

void tsels(Step& step) {
  const Extent domain = step.valid("dst");
  step.write("dst", select(step, step.read("src", domain),
                           step.scalar("scalar", step.dtype("dst"), domain)));
}

}  // namespace

std::vector<Definition> tileScalarInstructions() {
  return {{"tadds", tadds},   {"tsubs", tsubs},   {"tmuls", tmuls},       {"tmaxs", tmaxs},
          {"tmins", tmins},   {"tpows", tpows},   {"tfmods", tfmods},     {"trems", trems},
          {"taddsc", taddsc}, {"tsubsc", tsubsc}, {"taxpy", taxpy},       {"tlrelu", tlrelu},
          {"tands", tands},   {"tors", tors},     {"txors", txors},       {"tshls", tshls},
          {"tshrs", tshrs},   {"tdivs", tdivs},   {"texpands", texpands}, {"tcmps", tcmps},
          {"tsels", tsels}};
}

}  // namespace tilecert::interpreter
