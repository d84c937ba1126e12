#include "interpreter/tests/examples/examples.hpp"

#include <algorithm>
#include <set>

#include "interpreter/execute.hpp"
#include "interpreter/tests/bench.hpp"
#include "spec/core/text.hpp"
#include "spec/legality/check.hpp"
#include "spec/legality/tables.hpp"
#include "spec/tests/catch.hpp"

namespace tilecert::interpreter::tests {
namespace {

/// What the examples that ran have used.
struct Coverage {
  std::set<const spec::Form*> forms;
  std::set<std::pair<const spec::Mode*, std::string_view>> modes;
};

std::string_view rowsExpected(std::string_view text) {
  const std::size_t arrow = text.find("->");
  return text.substr(arrow == std::string_view::npos ? text.find(':') + 1 : arrow + 2);
}

/// An output starts with the rows before its arrow, and without one is left unwritten.
std::string beforeRun(std::string_view text) {
  if (const std::size_t arrow = text.find("->"); arrow != std::string_view::npos)
    return std::string(text.substr(0, arrow));
  const std::vector<std::string> rows = spec::split(rowsExpected(text), ';');
  return std::string(text.substr(0, text.find(':'))) + " valid=" + std::to_string(rows.size()) +
         "x" + std::to_string(spec::split(rows[0]).size());
}

/// The example's text for each slot, which is empty for scratch; nothing if the counts differ.
std::vector<std::string_view> textsBySlot(const Example& example, const spec::Form& form) {
  std::vector<std::string_view> texts = example.operands;
  for (std::size_t slot = 0; slot < form.slots.size() && slot <= texts.size(); ++slot) {
    if (form.slots[slot].role == spec::Role::Scratch)
      texts.emplace(texts.begin() + static_cast<std::ptrdiff_t>(slot));
  }
  if (texts.size() != form.slots.size()) texts.clear();
  return texts;
}

void checkOutput(Bench& bench, const spec::Operand& output, std::string_view text) {
  CHECK(bench.show(output) == spell(parseMatrix(dtypeOf(output), rowsExpected(text))));
  const auto* tile = std::get_if<spec::Tile>(&output);
  if (tile == nullptr) return;
  const Matrix whole = bench.read(*tile, tile->type.capacity);
  std::int64_t definedOutside = 0;
  for (std::int64_t n = 0; n < whole.size(); ++n) {
    const bool inside =
        n / whole.extent.cols < tile->valid.rows && n % whole.extent.cols < tile->valid.cols;
    if (!inside && whole.undefinedBy(n) == kDefined) ++definedOutside;
  }
  CHECK(definedOutside == 0);
}

/// False if the form or the profile does not take the example.
bool run(const Example& example, const spec::Form& form, const spec::Profile& profile,
         Coverage& coverage) {
  const std::vector<std::string_view> texts = textsBySlot(example, form);
  Bench bench(profile.name);
  std::vector<spec::Operand> operands;
  operands.reserve(texts.size());
  for (std::size_t slot = 0; slot < texts.size(); ++slot) {
    if (form.slots[slot].isOutput) {
      operands.push_back(bench.operand(beforeRun(texts[slot])));
    } else {
      // Scratch is made like the first source, if that is a tile.
      const std::string_view scratch =
          form.slots[0].role == spec::Role::Scalar ? "f32: 0" : texts[0];
      operands.push_back(bench.operand(texts[slot].empty() ? scratch : texts[slot]));
    }
  }
  if (!takes(form, example.statement, operands)) return false;
  const spec::Call call{&form, operands, modesOf(form, example.statement)};
  if (!check(call, profile).empty()) return false;

  INFO(example.statement << " " << spell(form) << " on " << profile.name);
  execute(call, {}, bench.machine);
  for (std::size_t slot = 0; slot < texts.size(); ++slot) {
    if (form.slots[slot].isOutput) checkOutput(bench, operands[slot], texts[slot]);
  }
  coverage.forms.insert(&form);
  for (const spec::Mode* mode : form.modes) coverage.modes.emplace(mode, call.mode(mode->name));
  return true;
}

Coverage run(const std::vector<Example>& examples, Coverage coverage = {}) {
  const spec::Tables& tables = spec::Tables::builtIn();
  for (const Example& example : examples) {
    bool ran = false;
    for (const spec::Profile& profile : tables.profiles()) {
      if (!example.profile.empty() && example.profile != profile.name) continue;
      for (const spec::Form* form : tables.instruction(spec::split(example.statement)[0]).forms)
        ran |= run(example, *form, profile, coverage);
    }
    INFO("no profile allows " << example.statement << " of " << example.operands[0]);
    CHECK(ran);
  }
  return coverage;
}

}  // namespace

TEST_CASE("elementwise examples") { run(elementwiseExamples()); }
TEST_CASE("tile-scalar examples") { run(tileScalarExamples()); }
TEST_CASE("reduce examples") { run(reduceExamples()); }
TEST_CASE("expand examples") { run(expandExamples()); }
TEST_CASE("convert examples") { run(convertExamples()); }
TEST_CASE("memory examples") { run(memoryExamples()); }
TEST_CASE("layout examples") { run(layoutExamples()); }
TEST_CASE("matrix examples") { run(matrixExamples()); }
TEST_CASE("irregular examples") { run(irregularExamples()); }

TEST_CASE("examples of the instructions that describe tiles and views") {
  for (const ProgramExample& example : descriptorExamples()) {
    for (const spec::Profile& profile : spec::Tables::builtIn().profiles()) {
      INFO(example.mnemonic << " on " << profile.name);
      CHECK(example.body.find(example.mnemonic) != std::string_view::npos);
      CHECK(Bench(profile.name).runProgram(example.body) == example.result);
    }
  }
}

TEST_CASE("every modelled instruction and form and mode has an example") {
  Coverage coverage;
  for (const auto family :
       {elementwiseExamples, tileScalarExamples, reduceExamples, expandExamples, convertExamples,
        memoryExamples, layoutExamples, matrixExamples, irregularExamples})
    coverage = run(family(), std::move(coverage));
  const std::vector<ProgramExample> programs = descriptorExamples();
  for (const spec::Instruction& instruction : spec::Tables::builtIn().instructions()) {
    if (std::ranges::count(programs, instruction.mnemonic, &ProgramExample::mnemonic) > 0) continue;
    for (const spec::Form* form : instruction.forms) {
      INFO(instruction.mnemonic << " " << spell(*form));
      CHECK(coverage.forms.contains(form) == form->modelled);
      for (const spec::Mode* mode : form->modes) {
        for (const std::string& value : mode->values) {
          INFO(mode->name << "=" << value);
          CHECK(coverage.modes.contains({mode, value}));
        }
      }
    }
  }
}

}  // namespace tilecert::interpreter::tests
