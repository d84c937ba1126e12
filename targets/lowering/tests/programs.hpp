#pragma once

#include <fmt/format.h>

#include "spec/assembly/parser.hpp"
#include "targets/lowering/lower.hpp"

/// Small programs for the tests of the lowering and of the targets on it.
namespace tilecert::targets::lowering::tests {

inline const spec::Profile& a5() { return spec::Tables::builtIn().profile("a5"); }

/// It has the constants `%c0`, `%c1`, `%c2` and so on by powers of two, up to `%c4096`.
inline spec::Module programOf(const std::string& parameters, const std::string& body) {
  std::string constants;
  for (int number = 0; number <= 4096; number += std::max(number, 1))
    constants += fmt::format("%c{0} = arith.constant {0} : index\n", number);
  return spec::parse(
      fmt::format("func.func @kernel({}) {{\n{}{}\nreturn\n}}", parameters, constants, body),
      spec::Tables::builtIn());
}

/// `at` is its address.
struct TileText {
  std::string name;
  std::string type;
  int at = 0;
};

/// One instruction, whose last tile is its result.
inline spec::Module callOf(const std::string& mnemonic, const std::vector<TileText>& tiles) {
  std::string body;
  std::string names;
  std::string types;
  for (const auto& [name, type, at] : tiles) {
    const std::string whole = "!pto.tile_buf<" + type + ">";
    body += fmt::format(
        "%{0}_at = arith.constant {1} : i64\n%{0} = pto.alloc_tile addr = %{0}_at : {2}\n", name,
        at, whole);
    if (name == tiles.back().name) {
      body +=
          fmt::format("pto.{} ins({} : {}) outs(%{} : {})", mnemonic, names, types, name, whole);
    }
    names += (names.empty() ? "%" : ", %") + name;
    types += (types.empty() ? "" : ", ") + whole;
  }
  return programOf("", body);
}

inline std::vector<Nest> nestsOf(const spec::Module& program, const DataSet& arguments = {}) {
  std::vector<Nest> nests;
  for (const Step& step : lower(program, a5(), arguments).steps)
    nests.insert(nests.end(), step.nests.begin(), step.nests.end());
  return nests;
}

/// 16 by 16 times 16 by 16, with a row-major left operand and result.
inline spec::Module productWith(const std::string& rightLayout) {
  return callOf("tmatmul.bias", {{"a", "left, 16x16xf32"},
                                 {"b", "right, 16x16xf32" + rightLayout},
                                 {"bias", "bias, 1x16xf32"},
                                 {"c", "acc, 16x16xf32"}});
}

}  // namespace tilecert::targets::lowering::tests
