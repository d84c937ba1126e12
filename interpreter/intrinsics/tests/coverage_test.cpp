#include <pto/pto-inst.hpp>
#include <set>

#include "spec/core/text.hpp"
#include "spec/legality/tables.hpp"
#include "spec/tests/catch.hpp"

namespace tilecert::intrinsics {
namespace {

/// The forms that the headers bind, each inside an intrinsic named after its instruction.
std::set<std::string> boundForms() {
  std::set<std::string> forms;
  for (const auto& header : std::filesystem::directory_iterator(
           TILECERT_SOURCE_DIR "/interpreter/intrinsics/include/pto/instructions")) {
    std::string intrinsic;
    for (const std::string& line : spec::split(spec::readTextFile(header), '\n')) {
      if (line.starts_with("RecordEvent ")) intrinsic = spec::split(spec::split(line)[1], '(')[0];
      if (!line.starts_with("static const front::Overload overload(\"")) continue;
      INFO(line);
      const std::vector<std::string> pieces = spec::split(line, '"');
      const pto::front::Overload overload(pieces[1].c_str(), pieces[3].c_str());
      REQUIRE(overload.form() != nullptr);
      CHECK(spec::lowerCase(intrinsic) == pieces[1]);
      forms.insert(pieces[1] + " " + spell(*overload.form()));
    }
  }
  return forms;
}

TEST_CASE("every modelled form has an intrinsic") {
  // These only describe operands, as Tile, GlobalTensor, TASSIGN and TRESHAPE do.
  const std::set<std::string> descriptors{"alloc_tile",     "set_validshape", "make_tensor_view",
                                          "partition_view", "tassign",        "treshape"};
  const std::set<std::string> bound = boundForms();
  for (const spec::Instruction& instruction : spec::Tables::builtIn().instructions()) {
    if (descriptors.contains(instruction.mnemonic)) continue;
    for (const spec::Form* form : instruction.forms) {
      const std::string name = instruction.mnemonic + " " + spell(*form);
      INFO(name);
      CHECK((bound.contains(name) || !form->modelled || form->omitsScratch));
    }
  }
}

}  // namespace
}  // namespace tilecert::intrinsics
