#include "targets/host/call.hpp"

#include <map>
#include <utility>

#include "targets/worker/backend.hpp"

namespace tilecert::targets::host {
namespace {

void bindOperand(Call& call, const spec::Slot& slot, const Value& value) {
  if (slot.role == spec::Role::View) {
    call.view = &std::get<View>(value);
  } else if (slot.role == spec::Role::Scalar) {
    (slot.name == "diagonal" ? call.diagonal : call.scalar) = &std::get<Scalar>(value);
    call.inputs.push_back(&value);
  } else if (slot.role == spec::Role::Scratch) {
    call.scratch = &std::get<Tile>(value);
  } else if (slot.isOutput) {
    call.found = std::exchange(call.dst, &std::get<Tile>(value));
  } else if (slot.role == spec::Role::Mask) {
    call.mask = &std::get<Tile>(value);
  } else {
    call.sources.push_back(&std::get<Tile>(value));
    call.inputs.push_back(&value);
  }
}

void bindMode(Call& call, std::string_view name, std::string_view word) {
  static const std::map<std::string_view, Comparison> kComparisons{
      {"eq", Comparison::Eq}, {"ne", Comparison::Ne}, {"lt", Comparison::Lt},
      {"le", Comparison::Le}, {"gt", Comparison::Gt}, {"ge", Comparison::Ge}};
  static const std::map<std::string_view, Rounding> kRoundings{{"NONE", Rounding::NearestEven},
                                                               {"RINT", Rounding::NearestEven},
                                                               {"ROUND", Rounding::NearestAway},
                                                               {"FLOOR", Rounding::Down},
                                                               {"CEIL", Rounding::Up},
                                                               {"TRUNC", Rounding::TowardZero},
                                                               {"ODD", Rounding::Odd}};
  if (name == "cmpMode") {
    call.comparison = kComparisons.at(word);
  } else if (name == "rmode") {
    call.rounding = kRoundings.at(word);
  } else if (name == "sat_mode") {
    call.saturation = word == "ON" ? Saturation::On : Saturation::Off;
  } else if (name == "precision") {
    call.highPrecision = word == "high";
  } else if (name == "isBinary") {
    call.pairwise = word == "true";
  } else if (name == "atomicType") {
    call.atomicAdd = word == "atomic_add";
  } else if (name == "reluPreMode") {
    call.relu = word == "normal_relu";
  } else if (name == "descending") {
    call.descending = word == "true";
  } else if (name == "upperOrLower") {
    call.upper = word == "1";
  } else {
    throw Unsupported("host does not know the mode " + std::string(name));
  }
}

}  // namespace

Call bindCall(const spec::Operation& operation, std::span<const Value> values, Profile profile) {
  const spec::Form& form = *operation.form;
  Call call{.profile = profile};
  for (std::size_t slot = 0; slot < form.slots.size(); ++slot)
    bindOperand(call, form.slots[slot], values[operation.operands[slot]]);
  for (std::size_t index = 0; index < form.modes.size(); ++index) {
    const spec::Mode& mode = *form.modes[index];
    if (const auto given = operation.modes[index]) bindMode(call, mode.name, mode.values[*given]);
  }
  return call;
}

}  // namespace tilecert::targets::host
