#include "spec/program/program.hpp"

#include <algorithm>

namespace tilecert::spec {

const Function* Module::findFunction(const std::string& name) const {
  const auto found = indexByName.find(name);
  return found == indexByName.end() ? nullptr : &functions[found->second];
}

std::string Module::targetArch() const {
  const auto found = std::ranges::find(attributes, "pto.target_arch", &Attribute::name);
  std::string value = found == attributes.end() ? "" : found->value;
  std::erase(value, '"');
  return value;
}

Extent validPartOf(Extent sizes, Extent offsets, Extent parentValid) {
  const auto along = [&](std::int64_t Extent::* axis) {
    const std::int64_t left = plus(parentValid.*axis, times(offsets.*axis, -1));
    return left == kUnknown ? kUnknown : std::clamp<std::int64_t>(left, 0, sizes.*axis);
  };
  return {along(&Extent::rows), along(&Extent::cols)};
}

TileType subsetOf(TileType parent, Extent sizes, Extent offsets) {
  parent.capacity = sizes;
  parent.valid = validPartOf(sizes, offsets, parent.valid);
  return parent;
}

std::string_view Function::kindOfCore() const {
  const auto found = std::ranges::find(attributes, "pto.kernel_kind", &Attribute::name);
  if (found == attributes.end()) return {};
  return found->value.find("cube") == std::string::npos ? "vector" : "cube";
}

Call typedCall(const Operation& operation, const Function& function) {
  Call call{operation.form};
  for (const ValueId value : operation.operands) {
    if (const auto* type = std::get_if<TileType>(&function.typeOf(value)))
      call.operands.emplace_back(Tile{*type});
  }
  return call;
}

std::vector<std::string> PipeSetUp::words() const {
  return {"initialize_pipe", std::to_string(number), std::to_string(directions),
          std::to_string(slotBytes), std::to_string(slots)};
}

std::optional<PipeSetUp> PipeSetUp::of(const Operation& operation) {
  const std::vector<std::string>& words = operation.words;
  if (operation.kind != OpKind::Coordinate || words[0] != "initialize_pipe") return std::nullopt;
  return PipeSetUp{std::stoll(words[1]), std::stoll(words[2]), std::stoll(words[3]),
                   std::stoll(words[4])};
}

void refuseToWrite(const Operation& operation) {
  const char* prefix = operation.kind == OpKind::Section ? "section." : "";
  throw NotModelled(
      operation.position,
      prefix + (operation.form != nullptr ? operation.form->spelling : operation.words[0]) +
          " cannot be written for this target");
}

DType dtypeOf(const Type& type) {
  if (const auto* tile = std::get_if<TileType>(&type)) return tile->dtype;
  if (const auto* view = std::get_if<ViewType>(&type)) return view->dtype;
  if (const auto* pointer = std::get_if<PointerType>(&type)) return pointer->dtype;
  return std::get<DType>(type);
}

}  // namespace tilecert::spec
