// The other files of this program keep the defaults.
#define TILECERT_PROFILE a5
#define TILECERT_ALLOW_UNDEFINED_STORES

#include "interpreter/intrinsics/tests/support.hpp"

namespace tilecert::intrinsics {
namespace {

using namespace pto;

TEST_CASE("the profile decides capacities and the layout of Left tiles") {
  CHECK_FALSE(TileLeft<half, 16, 16>::isRowMajor);
  Row tile;
  CHECK(outcomeOf([&] { TASSIGN<256 * 1024 - 32>(tile); }).isClean());
  CHECK(outcomeOf([&] { TASSIGN<256 * 1024>(tile); }).isFault("tassign.capacity"));
}

TEST_CASE("undefined stores can be allowed") {
  const Outcome outcome = outcomeOf([] {
    Floats memory{};
    Dense<float, 1, 8> view(memory.data());
    TSTORE(view, Row());
  });
  CHECK(outcome.isClean());
}

}  // namespace
}  // namespace tilecert::intrinsics
