#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "reports/formats.hpp"
#include "reports/matrix.hpp"

namespace tilecert::reports {
namespace {

struct Counts {
  int tests = 0;
  int failures = 0;
  int skipped = 0;

  void writeTo(pugi::xml_node node) const {
    node.append_attribute("tests") = tests;
    node.append_attribute("failures") = failures;
    node.append_attribute("errors") = 0;
    node.append_attribute("skipped") = skipped;
  }
};

void addTestCase(pugi::xml_node suite, const Row& row, const TargetInfo& target, Counts& counts) {
  pugi::xml_node test = suite.append_child("testcase");
  test.append_attribute("classname") = suite.attribute("name").value();
  test.append_attribute("name") = row.instruction.c_str();
  Totals totals;
  totals.add(row, target);
  std::string headline;
  std::string details;
  std::string excuse;
  for (const Failure& failure : row.failures) {
    const std::string line = fmt::format("{}: {}", labelOf(failure), printable(failure.message));
    if (failure.counts() && headline.empty()) headline = line;
    if (failure.isWaived())
      excuse = printable(fmt::format("waived: {} {}", failure.waiver.reason, failure.waiver.link));
    details += fmt::format("{}\n  {}\n  {}\n", line, failure.caseName, failure.folder);
  }
  std::string note = "no case ran";
  for (const Cell& cell : row.cells) {
    if (!cell.note.empty()) note = printable(cell.note);
    if (cell.legal[Verdict::Blocked] == 0) continue;
    if (!cell.blockWaivedBy.empty()) excuse = "blocked, waived: " + note;
    if (cell.blockWaivedBy.empty() && headline.empty()) headline = "blocked: " + note;
  }
  ++counts.tests;
  if (!headline.empty()) {
    ++counts.failures;
    pugi::xml_node failure = test.append_child("failure");
    failure.append_attribute("message") = headline.c_str();
    failure.text() = details.c_str();
    return;
  }
  // A waived failure must not look like a pass.
  if (totals.judged() == 0 || !excuse.empty()) {
    ++counts.skipped;
    test.append_child("skipped").append_attribute("message") =
        (excuse.empty() ? note : excuse).c_str();
  }
  if (!details.empty()) test.append_child("system-out").text() = details.c_str();
}

}  // namespace

std::string junitXml(const Results& results) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  root.append_attribute("name") = "tilecert";
  Counts all;
  for (const Grid& grid : gridsOf(results)) {
    pugi::xml_node suite = root.append_child("testsuite");
    suite.append_attribute("name") = (printable(grid.target->name) + "." + grid.profile).c_str();
    if (!grid.target->caveat.empty()) {
      pugi::xml_node caveat = suite.append_child("properties").append_child("property");
      caveat.append_attribute("name") = "caveat";
      caveat.append_attribute("value") = grid.target->caveat.c_str();
    }
    Counts counts;
    for (const Row* row : grid.rows) addTestCase(suite, *row, *grid.target, counts);
    counts.writeTo(suite);
    all = {all.tests + counts.tests, all.failures + counts.failures, all.skipped + counts.skipped};
  }
  all.writeTo(root);
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace tilecert::reports
