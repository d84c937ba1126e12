#include "spec/core/suggestion.hpp"

#include "spec/tests/catch.hpp"

namespace tilecert::spec {
namespace {

std::string suggestionFor(std::string_view typed) {
  return didYouMean(typed, {"tadd", "tand", "tadds", "trowsum", "trowexpand", "tmax", "tmin",
                            "tmov", "tmul", "--out", "--seed", "x"});
}

TEST_CASE("a slip of any kind gets the nearest name") {
  for (const char* typed : {"trowsun", "trowsm", "trowssum", "trwosum", "TROWSUM", "rowsun"})
    CHECK(suggestionFor(typed) == "; did you mean 'trowsum'?");
  CHECK(suggestionFor("tdad") == "; did you mean 'tadd'?");
  CHECK(suggestionFor("trowex") == "; did you mean 'trowexpand'?");
  CHECK(suggestionFor("tad") == "; did you mean 'tadd' or 'tand'?");
}

TEST_CASE("nothing is suggested for a name that is far from all, or near to many") {
  for (const char* typed : {"", "y", "softmax", "tfoo", "--send-to", "--spec", "--xy"})
    CHECK(suggestionFor(typed).empty());
  CHECK(suggestionFor(std::string(1 << 20, 't')).empty());
  CHECK(didYouMean("tmo", {"tmov", "tmod", "tmoc", "tmob"}).empty());
}

}  // namespace
}  // namespace tilecert::spec
