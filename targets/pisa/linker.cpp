#include "targets/pisa/linker.hpp"

#include <fmt/format.h>

#include <cstring>

#include "targets/pisa/scope.hpp"

namespace tilecert::targets::pisa {
namespace {

constexpr std::size_t kMostVariableGib = 4;

struct Definition {
  Word address = 0;
  /// What an import must agree with.
  std::string kind;
  std::string file;
};
using Definitions = std::map<std::string, Definition>;

std::string kindOf(const Variable& variable) {
  return fmt::format("a .{} variable of {} bytes", nameOf(variable.space), variable.sizeBytes);
}
std::string kindOf(const Function& function) {
  return function.isKernel ? "a kernel" : "a function " + spell(function.signature);
}

template <class Visit>
void forEachSymbol(Module& module, const Visit& visit) {
  for (auto& variable : module.variables) visit(variable);
  for (auto& function : module.functions) visit(function);
}

class Linker {
 public:
  /// Gives each of a module's own symbols its address.
  Definitions define(Module& module) {
    Definitions own;
    forEachSymbol(module, [&](const auto& symbol) {
      if (symbol.linkage == Linkage::Import) return;
      count(module, symbol);
      const Definition& made = own[symbol.name] = {place(symbol), kindOf(symbol), module.file};
      if (symbol.linkage != Linkage::Export) return;
      if (const auto [first, isNew] = exports_.emplace(symbol.name, made); !isNew) {
        fail(module, symbol,
             fmt::format("expected one export of {}, found another in {}", symbol.name,
                         first->second.file));
      }
    });
    return own;
  }

  /// Takes the modules in the order in which they were defined.
  void resolve(Module& module, Definitions visible) {
    forEachSymbol(module, [&](const auto& symbol) {
      if (symbol.linkage != Linkage::Import) return;
      const auto found = exports_.find(symbol.name);
      if (found == exports_.end())
        fail(module, symbol, fmt::format("expected a module that exports {}", symbol.name));
      if (found->second.kind != kindOf(symbol)) {
        fail(module, symbol,
             fmt::format("expected {} to be {}, found {} in {}", symbol.name, kindOf(symbol),
                         found->second.kind, found->second.file));
      }
      visible.insert(*found);
    });
    forEachSymbol(module, [&](auto& symbol) {
      if (symbol.linkage == Linkage::Import) return;
      for (const Relocation& use : symbol.relocations)
        patch(symbol, use.place, visible.at(use.symbol).address + use.addend);
      keep(std::move(symbol));
    });
  }

  Program program;

 private:
  [[noreturn]] static void fail(const Module& module, const Symbol& symbol, std::string message) {
    throw ModuleError(module.file, {symbol.position, std::move(message), "pisa.link"});
  }

  void count(const Module& /*module*/, const Function& /*function*/) {}
  void count(const Module& module, const Variable& variable) {
    variableBytes_ += variable.sizeBytes;
    if (variableBytes_ <= kMostVariableGib << 30) return;
    throw ModuleError(
        module.file,
        {variable.position,
         fmt::format("the variables of a program can have {} GiB at most", kMostVariableGib),
         std::string(kNotModelled)});
  }

  Word place(const Function& /*function*/) { return kFunctionTag | functions_++; }
  Word place(const Variable& variable) {
    return addressOf(variable.space, variable.space == Space::Shared ? shared_++ : globals_++);
  }

  static void patch(Function& function, std::size_t slot, Word address) {
    function.frame[slot] = address;
  }
  static void patch(Variable& variable, std::size_t byte, Word address) {
    std::memcpy(&variable.initialiser[byte], &address, sizeof address);
  }

  void keep(Function&& function) { program.functions.push_back(std::move(function)); }
  void keep(Variable&& variable) {
    (variable.space == Space::Shared ? program.shared : program.globals)
        .push_back(std::move(variable));
  }

  Definitions exports_;
  std::size_t functions_ = 0;
  std::size_t globals_ = 0;
  std::size_t shared_ = 0;
  std::size_t variableBytes_ = 0;
};

}  // namespace

Program link(std::vector<Module> modules) {
  Linker linker;
  std::vector<Definitions> own;
  own.reserve(modules.size());
  for (Module& module : modules) own.push_back(linker.define(module));
  for (std::size_t index = 0; index < modules.size(); ++index)
    linker.resolve(modules[index], std::move(own[index]));
  return std::move(linker.program);
}

}  // namespace tilecert::targets::pisa
