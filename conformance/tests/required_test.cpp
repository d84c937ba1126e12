#include "conformance/certify/required.hpp"

#include "spec/tests/catch.hpp"

namespace tilecert::conformance {
namespace {

TEST_CASE("the required cases are those that were pinned") {
  INFO("if they were meant to change: cmake --build build --target pin_required_cases");
  const bool isPinned = pinnedLists() == embeddedList("required.csv");
  CHECK(isPinned);
}

TEST_CASE("pinning rewrites a list until it is released, and then adds the next") {
  const std::map<std::string, std::string> before{{"a5", "old"}};
  const std::map<std::string, std::string> after{{"a5", "new"}};
  const auto rewritten = withDigests({{1, Tier::Smoke, 7, false, before}}, after);
  REQUIRE(rewritten.size() == 1);
  CHECK(rewritten[0].digests == after);

  const RequiredList released{1, Tier::Smoke, 7, true, before};
  CHECK(withDigests({released}, before).size() == 1);
  const auto extended = withDigests({released}, after);
  REQUIRE(extended.size() == 2);
  CHECK(extended[0].digests == before);
  CHECK(extended[1].digests == after);
  CHECK(extended[1].version == 2);
  CHECK(extended[1].seed == 7);
  CHECK_FALSE(extended[1].released);
}

}  // namespace
}  // namespace tilecert::conformance
