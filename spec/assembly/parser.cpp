#include "spec/assembly/parser.hpp"

#include <fmt/format.h>

#include "spec/assembly/body_parser.hpp"

namespace tilecert::spec {
namespace {

class ModuleParser {
 public:
  ModuleParser(std::string_view text, const Tables& tables) : cursor_(text), tables_(tables) {}

  Module parse() {
    aliases();
    if (cursor_.acceptWord("module") || cursor_.acceptWord("builtin.module")) {
      if (cursor_.peek() == '@') cursor_.name('@');
      if (cursor_.acceptWord("attributes")) module_.attributes = cursor_.attributes();
      cursor_.expect("{");
      while (!cursor_.accept("}")) function();
      cursor_.skipLocation();
    } else if (cursor_.peekWord() == "func.func" || cursor_.atEnd()) {
      function();
      while (cursor_.peekWord() == "func.func") function();
    } else {
      module_.indexByName.emplace("main", 0);
      module_.functions.push_back({.name = "main", .position = cursor_.position()});
      BodyParser(cursor_, tables_, aliases_, module_.functions.back()).parseLooseStatements();
    }
    aliases();
    if (!cursor_.atEnd()) cursor_.expected("the end of the file");
    checkCalls();
    return std::move(module_);
  }

 private:
  /// Attribute aliases are passed over: compilers use them for source locations.
  void aliases() {
    while (cursor_.peek() == '!' || cursor_.startsWith("#loc")) {
      if (cursor_.accept("!")) {
        const std::string name(cursor_.word("the name of a type"));
        cursor_.expect("=");
        aliases_[name] = parseType(cursor_, aliases_);
      } else {
        cursor_.name('#');
        cursor_.expect("=");
        cursor_.skipLocation();
      }
    }
  }

  void function() {
    Function function{.name = {}, .position = cursor_.position()};
    if (cursor_.peekWord() == "module")
      throw NotModelled(function.position, "nested modules are not modelled");
    cursor_.expectWord("func.func");
    function.isPrivate = cursor_.acceptWord("private");
    cursor_.acceptWord("public");
    function.name = cursor_.name('@');
    if (!module_.indexByName.emplace(function.name, module_.functions.size()).second) {
      fail(function.position, "structure.value",
           fmt::format("@{} is defined twice", function.name));
    }
    BodyParser(cursor_, tables_, aliases_, function).parseFunction();
    cursor_.skipLocation();
    module_.functions.push_back(std::move(function));
  }

  void checkCall(const Function& caller, const Operation& call) const {
    const Function* const found = module_.findFunction(call.words[0]);
    if (found == nullptr) {
      fail(call.position, "structure.control",
           fmt::format("no function is called @{}", call.words[0]));
    }
    const Function& callee = *found;
    const auto inCaller = [&](ValueId value) { return caller.typeOf(value); };
    const auto inCallee = [&](ValueId value) { return callee.typeOf(value); };
    if (!std::ranges::equal(call.operands, callee.body.arguments, {}, inCaller, inCallee) ||
        !std::ranges::equal(call.results, callee.resultTypes, {}, inCaller)) {
      fail(call.position, "structure.control",
           fmt::format("the call does not have the types of @{}", callee.name));
    }
  }

  void checkCalls() const {
    for (const Function& function : module_.functions) {
      walk(function.body, [&](const Operation& operation) {
        if (operation.kind == OpKind::Call) checkCall(function, operation);
      });
    }
  }

  Cursor cursor_;
  const Tables& tables_;
  TypeAliases aliases_;
  Module module_;
};

}  // namespace

Module parse(std::string_view text, const Tables& tables) {
  return ModuleParser(text, tables).parse();
}

}  // namespace tilecert::spec
