#include "pto/front/overload.hpp"

#include <fmt/format.h>

#include "interpreter/intrinsics/operands.hpp"
#include "spec/core/text.hpp"
#include "spec/legality/tables.hpp"

namespace pto::front {
namespace {

using namespace tilecert;
using namespace tilecert::intrinsics;

/// The index of each named slot and mode; nothing if the names are not those of the form.
std::optional<std::vector<std::uint8_t>> match(const spec::Form& form,
                                               std::span<const std::string> names) {
  const std::size_t slots = form.slots.size();
  if (!form.modelled || names.size() < slots) return std::nullopt;
  const std::size_t inputs = std::ranges::count(form.slots, false, &spec::Slot::isOutput);
  std::vector<std::uint8_t> indices;
  for (std::size_t index = 0; index < slots; ++index) {
    // A form has its outputs last, and an intrinsic has them first.
    indices.push_back((inputs + index) % slots);
    if (form.slots[indices.back()].name != names[index]) return std::nullopt;
  }
  for (const std::string& name : names.subspan(slots)) {
    const auto mode = std::ranges::find(form.modes, name, &spec::Mode::name);
    if (mode == form.modes.end()) return std::nullopt;
    indices.push_back(mode - form.modes.begin());
  }
  return indices;
}

/// The scalar of a formula has the element type of the first source, or of the destination if there
/// is none.
spec::DType scalarTypeOf(const spec::Slot& slot, const spec::Call& call) {
  if (slot.trait == spec::Trait::Integer) return spec::DType::I64;
  if (slot.trait == spec::Trait::Real) return spec::DType::F32;
  if (slot.name != "scalar") return spec::DType::I32;
  const std::vector<spec::Slot>& slots = call.form->slots;
  const auto first = std::ranges::find(slots, spec::Role::Tile, &spec::Slot::role);
  const spec::DType element = spec::dtypeOf(call.operands.at(first - slots.begin()));
  return isNarrow(element) ? spec::DType::F32 : element;
}

/// Whether the arguments are of the kinds that the form's slots take. Only that tells the forms of
/// `tprint` apart.
bool hasKindsOf(const spec::Form& form, const spec::Call& call) {
  return std::ranges::equal(
      form.slots, call.operands, [](const spec::Slot& slot, const spec::Operand& operand) {
        return (slot.role == spec::Role::View) == std::holds_alternative<spec::View>(operand);
      });
}

/// Takes the form that suits the call's operands and modes, among those that an overload serves.
void chooseForm(const Overload& overload, spec::Call& call, const Site& site) {
  const auto agree = [](auto pinned, auto given) { return !pinned || !given || pinned == given; };
  for (const spec::Form* form : call.form->instruction->forms) {
    if (!overload.serves(*form) || !hasKindsOf(*form, call) ||
        !std::ranges::equal(form->pinned, call.modes, agree))
      continue;
    call.form = form;
    std::ranges::transform(form->pinned, call.modes, call.modes.begin(),
                           [](auto pinned, auto given) { return pinned ? pinned : given; });
    return;
  }
  refuse(site, "structure.operands",
         fmt::format("expected {} {}, found another mode", call.mnemonic(), spell(*call.form)));
}

std::optional<std::uint8_t> valueOf(const spec::Mode& mode, int given, const Site& site) {
  if (given < 0) return std::nullopt;
  if (given >= std::ssize(mode.values)) {
    refuse(site, "structure.attribute",
           fmt::format("expected one of the {} values of {}, found {}", mode.values.size(),
                       mode.name, given));
  }
  return given;
}

}  // namespace

Overload::Overload(const char* mnemonic, const char* parameters) : mnemonic_(mnemonic) {
  const std::vector<std::string> names = spec::split(parameters);
  for (const spec::Form* form : spec::Tables::builtIn().instruction(mnemonic).forms) {
    if (const auto indices = match(*form, names)) {
      form_ = form;
      std::ranges::copy(*indices, indices_.begin());
    }
  }
}

bool Overload::serves(const spec::Form& form) const {
  return form_ != nullptr && form.modelled && form.instruction->mnemonic == mnemonic_ &&
         std::ranges::equal(form.slots, form_->slots, {}, &spec::Slot::name, &spec::Slot::name);
}

RecordEvent Overload::operator()(const Site& site,
                                 std::initializer_list<Argument> arguments) const {
  if (form_ == nullptr) refuseAsNotModelled(site, mnemonic_);
  Core& core = Core::at(site);
  core.machine().buffers.clear();
  spec::Call call{form_, std::vector<spec::Operand>(form_->slots.size())};
  MrgSortExecutedNumList* counts = nullptr;
  for (std::size_t next = 0; const Argument& argument : arguments) {
    const std::size_t index = indices_[next++];
    if (argument.tile != nullptr) {
      call.operands[index] = operandOf(*argument.tile, core, site);
    } else if (argument.tensor != nullptr) {
      call.operands[index] = operandOf(*argument.tensor, core, site);
    } else if (argument.counts != nullptr) {
      call.operands[index] = spec::Scalar{spec::DType::Counts, true};
      counts = argument.counts;
    } else if (argument.scalar == nullptr) {
      call.modes[index] = valueOf(*form_->modes[index], argument.mode, site);
    }
  }
  // Scalars come last, since they take their types from the tiles.
  for (std::size_t next = 0; const Argument& argument : arguments) {
    const std::size_t index = indices_[next++];
    if (argument.scalar != nullptr)
      call.operands[index] = operandOf(*argument.scalar, scalarTypeOf(form_->slots[index], call));
  }
  chooseForm(*this, call, site);
  checkTileKinds(call, site);
  const spec::Pipes pipes = core.execute(call, site);
  if (counts != nullptr)
    *counts = std::bit_cast<MrgSortExecutedNumList>(core.machine().configuration.mergedCounts);
  return {static_cast<std::uint8_t>(pipes.to_ulong()), site};
}

void refuseAsNotModelled(const Site& site, const char* what) {
  refuse(site, "not-modelled", fmt::format("{} is not modelled", what));
}

Input pointee(const AnyTile* tile, const Site& site) {
  if (tile == nullptr) refuse(site, "structure.operands", "expected a tile, found a null pointer");
  return *tile;
}

}  // namespace pto::front

void tilecert::intrinsics::checkTileKinds(const spec::Call& call, const Site& site) {
  for (std::size_t index = 0; index < call.operands.size(); ++index) {
    const spec::Slot& slot = call.form->slots[index];
    const auto* tile = std::get_if<spec::Tile>(&call.operands[index]);
    if (tile == nullptr || slot.takes(tile->type)) continue;
    const bool isConvolution = tile->type.convolution != nullptr;
    refuse(
        site, "structure.operands",
        fmt::format("expected a {} for {} of {}, found a {}", isConvolution ? "Tile" : "ConvTile",
                    slot.name, call.mnemonic(), isConvolution ? "ConvTile" : "Tile"));
  }
}
