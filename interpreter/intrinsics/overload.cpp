#include "pto/front/overload.hpp"

#include <fmt/core.h>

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

/// A scalar has the element type of the first source, or of the destination if there is none.
/// Any other number is an `int`.
spec::DType scalarTypeOf(const spec::Call& call) {
  if (!call.has("scalar")) return spec::DType::I32;
  const std::vector<spec::Slot>& slots = call.form->slots;
  const auto first = std::ranges::find(slots, spec::Role::Tile, &spec::Slot::role);
  return spec::dtypeOf(call.operands.at(first - slots.begin()));
}

std::uint8_t valueOf(const spec::Mode& mode, int given, const Site& site) {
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

RecordEvent Overload::operator()(const Site& site,
                                 std::initializer_list<Argument> arguments) const {
  if (form_ == nullptr) refuse(site, "not-modelled", fmt::format("{} is not modelled", mnemonic_));
  Core& core = Core::at(site);
  spec::Call call{form_, std::vector<spec::Operand>(form_->slots.size())};
  const Scalar* scalar = nullptr;
  std::size_t scalarSlot = 0;
  std::size_t next = 0;
  for (const Argument& argument : arguments) {
    const std::size_t index = indices_[next++];
    if (argument.tile != nullptr) {
      call.operands[index] = operandOf(*argument.tile, core, site);
    } else if (argument.tensor != nullptr) {
      call.operands[index] = operandOf(*argument.tensor, core, site);
    } else if (argument.scalar != nullptr) {
      scalar = argument.scalar;
      scalarSlot = index;
    } else {
      call.modes[index] = valueOf(*form_->modes[index], argument.mode, site);
    }
  }
  if (scalar != nullptr) call.operands[scalarSlot] = operandOf(*scalar, scalarTypeOf(call));
  core.execute(call, site);
  return {};
}

}  // namespace pto::front
