#include "spec/program/program.hpp"

#include <algorithm>

namespace tilecert::spec {

const Function* Module::findFunction(std::string_view name) const {
  const auto found = std::ranges::find(functions, name, &Function::name);
  return found == functions.end() ? nullptr : &*found;
}

std::string Module::targetArch() const {
  const auto found = std::ranges::find(attributes, "pto.target_arch", &Attribute::name);
  std::string value = found == attributes.end() ? "" : found->value;
  std::erase(value, '"');
  return value;
}

DType dtypeOf(const Type& type) {
  if (const auto* tile = std::get_if<TileType>(&type)) return tile->dtype;
  if (const auto* view = std::get_if<ViewType>(&type)) return view->dtype;
  if (const auto* pointer = std::get_if<PointerType>(&type)) return pointer->dtype;
  return std::get<DType>(type);
}

}  // namespace tilecert::spec
