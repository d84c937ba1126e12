#include "conformance/cases/harness.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "conformance/cases/buffers.hpp"
#include "conformance/cases/routes.hpp"

namespace tilecert::conformance {
namespace {

using spec::DType;
using spec::Location;
using spec::OpKind;
using spec::Role;

/// Scalars are signless in MLIR.
DType signless(DType dtype) {
  return isUnsigned(dtype) ? static_cast<DType>(static_cast<int>(dtype) - 1) : dtype;
}

spec::View windowOf(const CaseOperand& operand) {
  spec::View view = *operand.view();
  for (std::size_t dimension = 0; dimension < spec::kViewRank; ++dimension) {
    view.offsetElements += operand.offsets[dimension] * view.strideElements[dimension];
  }
  return view;
}

class HarnessBuilder {
 public:
  explicit HarnessBuilder(const Case& tuple)
      : tuple_(tuple),
        slots_(tuple.form->slots),
        placement_(place(tuple)),
        builder_(tuple),
        routes_(builder_, tuple, placement_),
        regions_(slots_.size()),
        images_(slots_.size()),
        values_(slots_.size()) {
    for (std::size_t operand = 0; operand < slots_.size(); ++operand) {
      const spec::View* view = tuple.operands[operand].view();
      hasWholeBoxes_ |= view != nullptr && view->layout == spec::Layout::NZ;
      if (isTile(operand)) regions_[operand] = regionOf(operand);
    }
    hasWholeBoxes_ |= tuple.is("texpands");
    const std::size_t last = slots_.size() - 1;
    tame_ = isTile(last) && routes_.drainsByMatmul(tuple.tile(last).type, hasWholeBoxes_);
  }

  Harness bare() {
    subject();
    return builder_.finish();
  }

  Harness whole() {
    for (std::size_t location = 0; location < spec::kLocationNames.size(); ++location) {
      if (placement_.freeBeginBytes[location] > placement_.freeEndBytes[location])
        throw Unobservable("its tiles and guards do not fit");
    }
    std::vector<Routes::Image> unchanged = loadGuards();
    for (std::size_t operand = 0; operand < slots_.size(); ++operand) {
      if (!isTile(operand) || tuple_.operands[operand].liesOn) continue;
      images_[operand] = routes_.fill(spotOf(operand), contentsOf(operand));
      const bool canStore = images_[operand].tensor != spec::kNoValue &&
                            !routes_.drainsByMatmul(tuple_.tile(operand).type, true);
      if (tuple_.guarded && canStore && !tuple_.isWritten(operand) &&
          slots_[operand].role != Role::Mask)
        unchanged.push_back(images_[operand]);
    }
    subject(true);
    for (std::size_t operand = 0; operand < slots_.size(); ++operand) {
      if (!slots_[operand].isOutput || !isTile(operand)) continue;
      if (slots_[operand].role == Role::Mask) {
        readMask(operand);
      } else {
        // A tile that the subject only describes would be stored back unchanged, which shows
        // nothing.
        routes_.drain(spotOf(operand), values_[operand], regions_[operand], hasWholeBoxes_,
                      slots_.size() == 1 ? Routes::Image{} : images_[operand]);
      }
    }
    for (const Routes::Image& image : unchanged)
      builder_.instruction("tstore", {image.wholeTile, image.wholeWindow});
    return builder_.finish();
  }

 private:
  [[nodiscard]] bool isTile(std::size_t operand) const {
    return tuple_.operands[operand].tile() != nullptr;
  }

  [[nodiscard]] Spot spotOf(std::size_t operand) const {
    const auto& tile = std::get<spec::Tile>(placement_.call.operands[operand]);
    return {slots_[operand].name, tile.type, tile.addressBytes};
  }

  Region regionOf(std::size_t operand) {
    const bool isStatic = tuple_.tile(operand).type.valid.rows != spec::kUnknown;
    const std::string& name = slots_[operand].name;
    return {builder_.index(name + "_rows", isStatic,
                           [operand](const Case& tuple) { return tuple.tile(operand).valid.rows; }),
            builder_.index(name + "_cols", isStatic, [operand](const Case& tuple) {
              return tuple.tile(operand).valid.cols;
            })};
  }

  [[nodiscard]] Contents contentsOf(std::size_t operand) const {
    const spec::Slot& slot = slots_[operand];
    const bool isRead = slot.role == Role::Update || slots_.size() == 1 ||
                        (slot.role == Role::Tile && !slot.isOutput);
    const bool isLastSource =
        operand + 1 < slots_.size() &&
        (slots_[operand + 1].isOutput || slots_[operand + 1].role == Role::Scratch);
    const bool divides =
        isLastSource && std::ranges::count(tuple_.tables->recipes(*tuple_.form->instruction),
                                           spec::DataHint::Quotients, &spec::Recipe::data) > 0;
    return {isRead ? std::optional(regions_[operand]) : std::nullopt, {}, tame_, operand, divides};
  }

  std::vector<Routes::Image> loadGuards() {
    std::vector<Routes::Image> images;
    const DType dtype = tuple_.mainType();
    const spec::Extent extent{1, kGuardBytes / bytesOf(dtype)};
    for (const Guard& guard : placement_.guards) {
      const Spot spot{fmt::format("guard{}", images.size()),
                      {guard.location, dtype, extent, extent},
                      guard.addressBytes};
      images.push_back(routes_.fill(spot, {.valid = {}, .stream = routes_.freshStream()}));
    }
    return images;
  }

  ValueId scalar(const std::string& name, DType dtype, const Contents& contents) {
    // A sequence must start from a scalar of its very type.
    const DType passed = tuple_.is("tci") ? dtype : signless(dtype);
    return builder_.argument(
        name, passed, {[dtype, passed, contents](const Case& tuple) {
          const std::uint64_t bits = contents.values(tuple, dtype, {}).bits(0, 0);
          if (!isFloat(dtype)) return spec::Scalar{passed, true, integerOfBits(passed, bits)};
          // A scalar travels as a double, and only the plain quiet NaN survives that everywhere.
          return spec::Scalar{dtype, true, 0,
                              std::isnan(realOfBits(dtype, bits)) ? NAN : realOfBits(dtype, bits)};
        }});
  }

  ValueId view(std::size_t operand) {
    const CaseOperand& given = tuple_.operands[operand];
    const spec::View& model = *given.view();
    const std::string& name = slots_[operand].name;
    const bool isOutput = slots_[operand].isOutput;
    const auto window = [operand](const Case& tuple) { return windowOf(tuple.operands[operand]); };
    const auto buffer = [window, contents = contentsOf(operand)](const Case& tuple) {
      const spec::View used = window(tuple);
      return makeBuffer(used, &used, contents.values(tuple, used.dtype, used.extent()));
    };
    const ValueId pointer =
        builder_.argument(name, spec::PointerType{model.dtype},
                          {buffer, window, isOutput,
                           !isOutput || placement_.call.mode("atomicType") == "atomic_add"});
    const bool isStatic = regions_[1 - operand].rows.constant != spec::kUnknown;
    const spec::Layout layout = model.layout.value_or(spec::Layout::ND);
    std::array<std::vector<Index>, 4> lists;
    auto& [extents, strides, offsets, sizes] = lists;
    for (std::size_t d = spec::kViewRank - given.rank; d < spec::kViewRank; ++d) {
      // What the layout fixes is constant, as C++ back ends demand.
      const bool inBox = layout == spec::Layout::NZ && d >= 3;
      const bool isDense =
          layout == spec::Layout::NZ ? d >= 2 : d == (layout == spec::Layout::DN ? 3 : 4);
      const auto index = [&](const char* what, bool isConstant, auto of) {
        return builder_.index(
            fmt::format("{}_{}{}", name, what, d), isStatic || isConstant,
            [operand, of](const Case& tuple) { return of(tuple.operands[operand]); });
      };
      extents.push_back(index("extent", inBox, [d](const CaseOperand& it) {
        return it.offsets[d] + it.view()->shape[d];
      }));
      strides.push_back(index("stride", isDense,
                              [d](const CaseOperand& it) { return it.view()->strideElements[d]; }));
      offsets.push_back(
          index("offset", inBox, [d](const CaseOperand& it) { return it.offsets[d]; }));
      sizes.push_back(
          index("size", inBox, [d](const CaseOperand& it) { return it.view()->shape[d]; }));
    }
    return builder_.window(builder_.tensor(pointer, layout, extents, strides), offsets, sizes);
  }

  ValueId tile(std::size_t operand) {
    Spot spot = spotOf(operand);
    const std::string name = spot.name + "_tile";
    const Region& valid = regions_[operand];
    const auto describe = [&](OpKind kind, std::vector<ValueId> operands,
                              const std::optional<spec::Type>& result) {
      return builder_.append({.kind = kind, .operands = std::move(operands), .form = tuple_.form},
                             name, result);
    };
    if (tuple_.is("treshape") && slots_[operand].isOutput)
      return describe(OpKind::Reshape, {values_[0]}, spot.type);
    if (tuple_.is("tassign")) {
      const ValueId address = builder_.constant(std::exchange(spot.addressBytes, 0), DType::I64).id;
      const ValueId before = builder_.tile("elsewhere", spot, valid);
      return describe(OpKind::Assign, {before, address}, spec::Type(builder_.typeOf(before)));
    }
    if (!tuple_.is("set_validshape")) return builder_.tile(name, spot, valid);
    Region before = valid;
    if (valid.rows.constant == spec::kUnknown) {
      before.rows.id = builder_.constant(spot.type.capacity.rows).id;
      before.cols.id = builder_.constant(spot.type.capacity.cols).id;
    }
    const ValueId made = builder_.tile(name, spot, before);
    describe(OpKind::SetValidShape, {made, valid.rows.id, valid.cols.id}, {});
    return made;
  }

  void subject(bool withHelpers = false) {
    for (std::size_t operand = 0; operand < slots_.size(); ++operand) {
      if (const auto* given = std::get_if<spec::Scalar>(&tuple_.operands[operand].value)) {
        values_[operand] = given->known
                               ? builder_.constant(given->integer, signless(given->dtype)).id
                               : scalar(slots_[operand].name, given->dtype, contentsOf(operand));
      } else {
        values_[operand] = isTile(operand) ? tile(operand) : view(operand);
      }
    }
    if (withHelpers && slots_[0].role == Role::Mask) makeMask(0);
    if (slots_.size() == 1 || tuple_.is("treshape")) return;
    builder_.fence();
    builder_.append({.operands = values_, .form = tuple_.form, .modes = tuple_.modes});
    builder_.fence();
  }

  /// A tile like one of the subject's, of a type that every compare and select takes at that size.
  Spot partnerLike(const std::string& name, std::size_t operand) {
    const spec::TileType& model = tuple_.tile(operand).type;
    DType dtype = model.dtype;
    if (bytesOf(dtype) == 2 || bytesOf(dtype) == 4)
      dtype = bytesOf(dtype) == 2 ? DType::F16 : DType::F32;
    return routes_.helper(name, Location::Vec, dtype, model.capacity);
  }

  /// A mask's packing is the target's own, so its own compare must make it.
  void makeMask(std::size_t mask) {
    const std::size_t dst = slots_.size() - 1;
    const ValueId left =
        routes_.filledTile(partnerLike("coins", dst), regions_[dst], Flavour::Coin);
    const ValueId right =
        tuple_.scalarPartner
            ? scalar("coin", dtypeOf(builder_.typeOf(left)), {{}, Flavour::Ones})
            : routes_.filledTile(partnerLike("ones", dst), regions_[dst], Flavour::Ones);
    builder_.instruction(tuple_.scalarPartner ? "tcmps" : "tcmp", {left, right, values_[mask]});
  }

  /// And its own select must read it.
  void readMask(std::size_t mask) {
    const Region& domain = regions_[0];
    const Spot chosen = partnerLike("chosen", 0);
    const DType dtype = chosen.type.dtype;
    const ValueId ones = routes_.filledTile(partnerLike("ones", 0), domain, Flavour::Ones);
    const DType scratchType = tuple_.scalarPartner ? dtype : DType::UI32;
    const spec::Extent scratchExtent{1, 64 / bytesOf(scratchType)};
    const ValueId scratch = builder_.tile(
        "scratch", routes_.helper("scratch", Location::Vec, scratchType, scratchExtent),
        builder_.region(scratchExtent));
    const ValueId result = builder_.tile("chosen_tile", chosen, domain);
    if (tuple_.scalarPartner) {
      builder_.instruction("tsels", {values_[mask], ones, scratch,
                                     scalar("zero", dtype, {{}, Flavour::Zeros}), result});
    } else {
      builder_.instruction(
          "tsel",
          {values_[mask], ones, routes_.filledTile(partnerLike("zeros", 0), domain, Flavour::Zeros),
           scratch, result});
    }
    routes_.drain(chosen, result, domain, false, {});
  }

  const Case& tuple_;
  const std::vector<spec::Slot>& slots_;
  Placement placement_;
  ProgramBuilder builder_;
  Routes routes_;
  std::vector<Region> regions_;
  std::vector<Routes::Image> images_;
  std::vector<ValueId> values_;
  bool hasWholeBoxes_ = false;
  bool tame_ = false;
};

}  // namespace

targets::DataSet Harness::dataFor(const Case& tuple) const {
  targets::DataSet data;
  data.reserve(parameters.size());
  for (const Parameter& parameter : parameters) data.push_back(parameter.value(tuple));
  return data;
}

Harness harnessOf(const Case& tuple) { return HarnessBuilder(tuple).whole(); }
Harness bareHarnessOf(const Case& tuple) { return HarnessBuilder(tuple).bare(); }

}  // namespace tilecert::conformance
