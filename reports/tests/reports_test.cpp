#include <pugixml.hpp>

#include "reports/formats.hpp"
#include "reports/matrix.hpp"
#include "spec/core/errors.hpp"
#include "spec/tests/catch.hpp"

namespace tilecert::reports {
namespace {

Cell cellWith(std::initializer_list<Verdict> verdicts, const char* standing = "legal") {
  Cell cell{"f32", standing};
  for (const Verdict verdict : verdicts) ++cell.legal[verdict];
  return cell;
}

Results resultsWith(const std::string& targetName, const std::string& message) {
  Row failing{targetName, "a5", "tadd", "elementwise", {cellWith({Verdict::Pass, Verdict::Wrong})}};
  failing.cells[0].illegal[Verdict::Accepted] = 2;
  failing.cells[0].illegal[Verdict::Pass] = 1;
  failing.cells[0].note = message;
  failing.failures = {{Verdict::Wrong,
                       "a5/tadd/x",
                       message,
                       "",
                       {"f32"},
                       1,
                       true,
                       message,
                       message,
                       "failures/x.1"}};
  const Row passing{targetName, "a5", "tmul", "elementwise", {cellWith({Verdict::Pass})}};
  const Row skipped{targetName, "a5", "tsub", "elementwise", {cellWith({Verdict::Unsupported})}};
  return {"1",
          "abc",
          "smoke",
          1,
          "",
          {{targetName, message, message, "t.toml"}},
          {failing, passing, skipped}};
}

bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

TEST_CASE("a cell is supported only by cases that ran") {
  using enum Verdict;
  const TargetInfo modest{"t", "", "", ""};
  CHECK(supportOf(cellWith({Pass}), modest) == Support::Supported);
  CHECK(supportOf(cellWith({}), modest) == Support::NotRun);
  CHECK(supportOf(cellWith({Blocked, Unsupported}), modest) == Support::NotRun);
  CHECK(supportOf(cellWith({Unsupported}), modest) == Support::Unsupported);
  CHECK(supportOf(cellWith({Pass, Unsupported}), modest) == Support::Partial);
  CHECK(supportOf(cellWith({Pass, Blocked}), modest) == Support::Partial);
  CHECK(supportOf(cellWith({}, "illegal"), modest) == Support::Illegal);
  for (const Verdict verdict : {Wrong, Stray, Rejected, Crash, Timeout})
    CHECK(supportOf(cellWith({Pass, verdict}), modest) == Support::Failing);
  CHECK(supportOf(cellWith({Imprecise}), modest) == Support::Supported);
  CHECK(supportOf(cellWith({Imprecise}), {"t", "", "", "", false, true}) == Support::Failing);
}

TEST_CASE("the matrix and the JUnit file count the same cases") {
  const Results results = resultsWith("npu", "off by one");
  CHECK(
      matrixCsv(results).starts_with("target,profile,instruction,dtype,status,legal_cases,legal_"
                                     "failed,illegal_cases,illegal_accepted,"));
  CHECK(has(matrixCsv(results), "\nnpu,a5,tadd,f32,failing,2,1,3,2,lax,"));
  CHECK(has(matrixMarkdown(results), "| `tadd` | ✗ | lax |"));
  pugi::xml_document junit;
  REQUIRE(junit.load_string(junitXml(results).c_str()));
  const pugi::xml_node suite = junit.child("testsuites").child("testsuite");
  CHECK(suite.attribute("tests").as_int() == 3);
  CHECK(suite.attribute("failures").as_int() == 1);
  CHECK(suite.attribute("skipped").as_int() == 1);
}

TEST_CASE("a target's text stays text in every report") {
  const std::string hostile = "=cmd()|<script>\"&\x01[a](b)";
  const Results results = resultsWith(hostile, hostile);
  CHECK_FALSE(has(indexHtml(results), "<script>"));
  CHECK(has(indexHtml(results), "&lt;script&gt;"));
  CHECK(has(matrixCsv(results), "\n\"'=cmd()"));
  CHECK_FALSE(has(matrixCsv(results), "\"=cmd"));
  CHECK(has(matrixMarkdown(results), R"(=cmd()\|&#60;script&#62;"&#38; \[a\](b))"));
  pugi::xml_document junit;
  REQUIRE(junit.load_string(junitXml(results).c_str()));
  CHECK(junit.select_node("//failure/@message").attribute().value() ==
        "wrong: " + printable(hostile));
}

TEST_CASE("stored results give the same reports") {
  const Results results = resultsWith("npu", "off by one");
  std::string stored = toJson(results);
  CHECK(indexHtml(conformance::resultsFromJson(stored, "results.json")) == indexHtml(results));
  stored.replace(stored.find("\"format\":1"), 10, "\"format\":9");
  CHECK_THROWS_AS(conformance::resultsFromJson(stored, "results.json"), spec::InputError);
}

}  // namespace
}  // namespace tilecert::reports
