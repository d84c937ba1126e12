#include "conformance/run/judge.hpp"

#include <set>

#include "conformance/cases/name.hpp"
#include "spec/tests/catch.hpp"

namespace tilecert::conformance {
namespace {

/// A case, and the verdict on the interpreter's own result with one f32 element changed.
class Tampering {
 public:
  explicit Tampering(std::string_view name)
      : tuple_(caseNamed(name, spec::Tables::builtIn())),
        harness_(harnessOf(tuple_)),
        data_(harness_.dataFor(tuple_)),
        expected_(Oracle(*tuple_.profile).expect(harness_, data_)) {}

  [[nodiscard]] Verdict withBitsAdded(std::string_view buffer, std::size_t element,
                                      std::uint64_t added) const {
    const spec::Function& function = harness_.program.functions.front();
    std::size_t at = element * 4;
    for (std::size_t index = 0; function.values[function.body.arguments[index]].name != buffer;
         ++index) {
      at += targets::resultBytes({data_[index]});
    }
    targets::Outcome outcome{.bytes = expected_.bytes};
    std::uint8_t* bytes = &outcome.bytes[at];
    interpreter::Matrix::storeBits(bytes, spec::DType::F32,
                                   interpreter::Matrix::loadBits(bytes, spec::DType::F32) + added);
    return judgeLegal(harness_, data_, expected_, outcome).verdict;
  }

 private:
  Case tuple_;
  Harness harness_;
  targets::DataSet data_;
  Expectation expected_;
};

TEST_CASE("one bit anywhere fails an exact instruction") {
  const Tampering add(
      "a5/tadd/src0=f32,2x8,dyn:2x3/src1=f32,2x8,dyn:2x3/dst=f32,2x8,dyn:2x3/guards/data=plain:1");
  CHECK(add.withBitsAdded("dst", 0, 0) == Verdict::Pass);
  CHECK(add.withBitsAdded("dst", 10, 1) == Verdict::Wrong);
  CHECK(add.withBitsAdded("dst", 3, 1) == Verdict::Stray);
  CHECK(add.withBitsAdded("dst", 16, 1) == Verdict::Stray);
  CHECK(add.withBitsAdded("guard1", 63, 1) == Verdict::Stray);
  CHECK(add.withBitsAdded("src1", 0, 1) == Verdict::Stray);
}

TEST_CASE("an approximate result is allowed then imprecise then wrong") {
  const Tampering exponential("a2a3/texp/src=f32,1x8/dst=f32,1x8/data=plain:1");
  CHECK(exponential.withBitsAdded("dst", 2, 2) == Verdict::Pass);
  CHECK(exponential.withBitsAdded("dst", 2, 4) == Verdict::Imprecise);
  CHECK(exponential.withBitsAdded("dst", 2, 20000) == Verdict::Wrong);
}

TEST_CASE("a sum that is exact in any order gets no tolerance") {
  const std::string sum = "a5/trowsum/src=f32,1x64/tmp=f32,1x64/dst=f32,1x8,valid:1x1/data=";
  CHECK(Tampering(sum + "plain:1").withBitsAdded("dst", 0, 1) == Verdict::Pass);
  CHECK(Tampering(sum + "exact:1").withBitsAdded("dst", 0, 1) == Verdict::Wrong);
}

TEST_CASE("a prefetch is judged on the devices by its neighbours alone") {
  const std::string prefetch = "/tprefetch/src=f32,1x8,strides:8x1/dst=f32,1x8/guards/data=bits:1";
  CHECK(Tampering("cpu" + prefetch).withBitsAdded("dst", 0, 1) == Verdict::Wrong);
  CHECK(Tampering("a5" + prefetch).withBitsAdded("dst", 0, 1) == Verdict::Pass);
  CHECK(Tampering("a5" + prefetch).withBitsAdded("guard0", 0, 1) == Verdict::Stray);
}

TEST_CASE("edge data holds every class of special value") {
  std::set<std::uint64_t> halves;
  std::set<std::uint8_t> bytes;
  for (std::int64_t col = 0; col < 4000; ++col) {
    halves.insert(ValueStream(Flavour::Edge, spec::DType::F16, 0, 0, 1).bits(0, col));
    bytes.insert(ValueStream(Flavour::Edge, spec::DType::I8, 0, 0, 1).bits(0, col));
  }
  // Both zeros and infinities, the ends of the subnormals and of the range, and the tie 2.5.
  for (const std::uint64_t bits :
       {0x0000, 0x8000, 0x7c00, 0xfc00, 0x0001, 0x03ff, 0x0400, 0x7bff, 0x4100})
    CHECK(halves.contains(bits));
  CHECK(*halves.upper_bound(0x7c00) < 0x7e00);  // a signalling NaN
  for (const int bits : {0x00, 0x7f, 0x80, 0xff}) CHECK(bytes.contains(bits));
}

TEST_CASE("a malformed case name says which part") {
  for (const char* name :
       {"a5/tabs", "a5/tabs/src=f32,1x8/data=plain:1",
        "a5/tabs/src=f32,1x8/dst=f32,0x8/data=plain:1",
        "a5/tabs/src=f32,1x8,on:dst/dst=f32,1x8/data=plain:1", "a5/tabs/src=f32,1x8/dst=f32,1x8",
        "a5/tabs/src=/dst=f32,1x8/data=plain:1", "a5/tabs/src=f32,1x8/dst=f32,1x8/data=plain"}) {
    CHECK_THROWS_AS(caseNamed(name, spec::Tables::builtIn()), spec::InputError);
  }
}

}  // namespace
}  // namespace tilecert::conformance
