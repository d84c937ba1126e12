// What a target may give, each time beside the nearest values that it may not.
#include <algorithm>
#include <numeric>

#include "interpreter/tests/bench.hpp"
#include "spec/tests/catch.hpp"

namespace tilecert::interpreter::tests {
namespace {

struct Verdicts {
  std::string_view allowed;
  std::string_view wrong;
  std::string_view imprecise{};
};

/// The allowance of the last element of a statement's result, as the store after it records it.
Allowance allowanceOf(std::string_view statement, const std::vector<std::string_view>& texts,
                      std::string_view profile = "a5") {
  Bench bench(profile, Purpose::Judge);
  std::vector<spec::Operand> operands;
  operands.reserve(texts.size());
  for (const std::string_view text : texts) operands.push_back(bench.operand(text));
  bench.run(statement, operands);
  if (const auto* tile = std::get_if<spec::Tile>(&operands.back())) {
    const auto [rows, cols] = tile->valid;
    const DType type = tile->type.dtype;
    bench.run("tstore", {*tile, spec::View{type,
                                           spec::Layout::ND,
                                           {1, 1, 1, rows, cols},
                                           {0, 0, 0, cols, 1},
                                           bench.buffer(Matrix(type, tile->valid))}});
  }
  REQUIRE(bench.machine.warnings.empty());
  const StoreRecord& store = bench.machine.stores.at(0);
  const auto [rows, cols] = store.values.extent;
  Allowance allowance = store.latitude ? store.latitude(rows - 1, cols - 1) : Allowance();
  allowance.allow(store.values.number(store.values.size() - 1));
  return allowance;
}

void expect(std::string_view statement, const std::vector<std::string_view>& texts,
            const Verdicts& verdicts, std::string_view profile = "a5") {
  const Allowance allowance = allowanceOf(statement, texts, profile);
  for (const auto& [values, fit] : {std::pair{verdicts.allowed, Fit::Allowed},
                                    {verdicts.imprecise, Fit::Imprecise},
                                    {verdicts.wrong, Fit::Wrong}}) {
    for (const double value : parseMatrix(DType::F32, values).numbers()) {
      INFO(statement << " of " << texts[0] << " giving " << std::hexfloat << value);
      CHECK(allowance.fit(value) == fit);
    }
  }
}

constexpr std::string_view kF32 = "f32 valid=1x1";
constexpr std::string_view kF16 = "f16 valid=1x1";

}  // namespace

TEST_CASE("exact operations allow one value") {
  expect("tadd", {"f32: 1", "f32: 0x1p-23", kF32}, {"0x1.000002p0", "1 0x1.000004p0 nan"});
  expect("tadd", {"f16: 2048", "f16: 1", kF16}, {"2048", "2047 2050"});
  expect("tadd", {"f32: 1 2; 3 4", "f32: 0 0; 0 0", "f32 valid=2x2"}, {"4", "1 2 3"});
  expect("tsub", {"f32: 1", "f32: 1", kF32}, {"0", "-0 0x1p-149"});
  expect("tsub", {"f32: inf", "f32: inf", kF32}, {"nan -nan", "0 inf"});
  expect("tmul", {"i32: 3", "i32: 4", "i32 valid=1x1"}, {"12", "11 13"});
  expect("tmov", {"f32: 0x1p-130", kF32}, {"0x1p-130", "0"});
}

TEST_CASE("a multiply-add may be fused or stepwise but nothing between") {
  // The product is 1 + 2^-11 + 2^-24, whose last term a rounding to f32 drops.
  expect("tmuladddst", {"f32: 0x1.001p0", "f32: 0x1.001p0", "f32: -1"},
         {"0x1.0008p-11 0x1p-11", "0x1.0004p-11 0x1.000802p-11 0x1.fffffep-12"});
  expect("taxpy", {"f16: 47", "f16 scalar: 47", "f16: -2200"}, {"9 8", "10 8.5"});
}

TEST_CASE("subnormals may be flushed and normal numbers may not") {
  expect("tadd", {"f32: 0x1p-127", "f32: 0x1p-126", kF32}, {"0x1.8p-126 0x1p-126", "0 0x1p-127"});
  expect("tmul", {"f32: 0x1p-100", "f32: 0x1p-27", kF32}, {"0x1p-127 0", "0x1p-128 0x1p-126"});
  expect("tmul", {"f32: 0x1p-100", "f32: 0x1p-26", kF32}, {"0x1p-126", "0"});
  expect("tcvt", {"f32: 0x1p-15", kF16}, {"0x1p-15 0", "0x1p-14"});
  expect("tcvt", {"f32: 0x1p-14", kF16}, {"0x1p-14", "0"});

  Allowance unflushed;
  unflushed.allowNear(DType::F32, 0x1p-127, {}, false);
  CHECK(unflushed.fit(0x1p-127) == Fit::Allowed);
  CHECK(unflushed.fit(0) == Fit::Wrong);
}

TEST_CASE("past its ULP bound a result is imprecise and past the gross one wrong") {
  expect("texp", {"f32: 0", kF32},
         {"0x1.000006p0 0x1.fffff4p-1", "0x1.008002p0 0x1.fefffep-1 nan inf",
          "0x1.000008p0 0x1.fffff2p-1 0x1.008p0 0x1.ffp-1"});
  expect("texp", {"f16: 0", kF16}, {"0x1.008p0", "0x1.024p0", "0x1.00cp0 0x1.02p0"});
  expect("tdiv", {"f32: -3", "f32: 2", kF32},
         {"-0x1.800004p0 -0x1.7ffffcp0", "1.5", "-0x1.800006p0 -0x1.7ffffap0"});
  expect("trsqrt", {"f32: 0.25", kF32}, {"0x1.000004p1", "4", "0x1.000006p1"});
  expect("texp", {"f32: 100", kF32}, {"inf", "nan 1e38"});
}

TEST_CASE("high precision narrows the bound on A5 only") {
  expect("texp precision=high", {"f32: 0", kF32}, {"0x1.000002p0", "2", "0x1.000004p0"}, "a5");
  expect("texp precision=high", {"f32: 0", kF32}, {"0x1.000006p0", "2", "0x1.000008p0"}, "a2a3");
}

TEST_CASE("what the devices compose from steps has the error of those steps") {
  // 16 ULP times 1 + 10 ln 2 is 126.9 ULP.
  expect("tpow", {"f32: 2", "f32: 10", kF32}, {"0x1.0000fcp10", "1100", "0x1.0000fep10"});
  // The f32 nearest 0.1 is above it, but 1 divided by it rounds to 10.
  expect("tfmod", {"f32: 1", "f32: 0.1", kF32}, {"0.0999999866 0", "0.1 0.05"});
  expect("tfmod", {"f32: -7", "f32: 2", kF32}, {"-1", "1 0 -0x1.000002p0"});
  expect("trem", {"f32: -7", "f32: 2", kF32}, {"1", "-1 0 3"});
}

TEST_CASE("outside its domain an operation may give anything") {
  CHECK(allowanceOf("tdiv", {"f32: 1", "f32: 0", kF32}).allowsAnything());
  CHECK(allowanceOf("tlog", {"f32: 0", kF32}).allowsAnything());
  CHECK(allowanceOf("tsqrt", {"f32: -1", kF32}).allowsAnything());
  CHECK(allowanceOf("tpow", {"f32: -2", "f32: 0.5", kF32}).allowsAnything());
  CHECK(!allowanceOf("tdiv", {"f32: 0", "f32: 0x1p-126", kF32}).allowsAnything());
  CHECK(!allowanceOf("tlog", {"f32: 0x1p-126", kF32}).allowsAnything());
  CHECK(!allowanceOf("tsqrt", {"f32: 0", kF32}).allowsAnything());
  CHECK(!allowanceOf("tpow", {"f32: -2", "f32: 3", kF32}).allowsAnything());
}

TEST_CASE("a maximum may be either operand only if they have no order") {
  expect("tmax", {"f32: nan", "f32: 1", kF32}, {"nan 1", "0 inf"});
  expect("tmin", {"f32: 0", "f32: -0", kF32}, {"0 -0", "0x1p-149"});
  expect("tmax", {"f32: 2", "f32: 1", kF32}, {"2", "1 nan"});
  expect("trowmax", {"f32: 1 3 2", kF32}, {"3", "2 0x1.800002p1"});
  CHECK(allowanceOf("trowmax", {"f32: 1 nan 2", kF32}).allowsAnything());
}

TEST_CASE("an index may be that of any element that ties") {
  expect("trowargmax", {"f32: 9 0 0 0; 5 1 5 4", "i32 valid=2x1"}, {"0 2", "1 3 4"});
  expect("tcolargmin", {"i32: 0 3; 1 2; 1 2", "i32 valid=1x2"}, {"1 2", "0 3"});
}

TEST_CASE("sums and products have a bound that no order exceeds") {
  // Three roundings of half a unit each, at 2^24 where f32 has only the even numbers.
  expect("trowsum", {"f32: 0x1p24 1 1", kF32}, {"16777216 16777218 16777220", "16777214 16777222"});
  expect("trowprod", {"f16: 0x1.004p0 0x1.004p0 0x1.004p0", kF16},
         {"0x1.008p0 0x1.01p0", "0x1.004p0 0x1.014p0"});
  expect("tmatmul", {"f32 left: 0x1p24 1 1", "f32 right: 1; 1; 1", "f32 acc valid=1x1"},
         {"16777216 16777224", "16777210 16777226"});
  CHECK(allowanceOf("trowsum", {"f16: 60000 60000 -60000", kF16}).allowsAnything());
}

TEST_CASE("where every order is exact no other result is allowed") {
  expect("trowsum", {"f16: 2000 47 1", kF16}, {"2048", "2047 2050"});
  expect("tcolsum", {"f32: 9 1; 9 2; 9 7", "f32 valid=1x2"}, {"10", "9.999999 10.000001 27"});
  expect("tcolprod", {"f32: 3; 5; 7", kF32}, {"105", "104.99999 105.00001"});
  expect("tmatmul_bias", {"f16 left: 1 2", "f16 right: 3; 4", "f32 bias: 5", "f32 acc valid=1x1"},
         {"16", "11 15.999999 16.000002"});
}

TEST_CASE("every order of a sum or product in f32 is allowed") {
  const std::string_view text = "f32: 1e7 -0.3 3.7 -9999999 0.011 123.456";
  const Allowance sums = allowanceOf("trowsum", {text, kF32});
  const Allowance products = allowanceOf("trowprod", {text, kF32});
  std::array terms{1e7F, -0.3F, 3.7F, -9999999.0F, 0.011F, 123.456F};
  std::ranges::sort(terms);
  do {
    REQUIRE(sums.fit(std::accumulate(terms.begin(), terms.end(), 0.0F)) == Fit::Allowed);
    REQUIRE(products.fit(std::accumulate(terms.begin(), terms.end(), 1.0F, std::multiplies())) ==
            Fit::Allowed);
  } while (std::ranges::next_permutation(terms).found);
  CHECK(sums.fit(140) == Fit::Wrong);
  CHECK(products.fit(0) == Fit::Wrong);
}

TEST_CASE("a conversion is open only in the modes that the program leaves open") {
  const std::string_view i16 = "i16 valid=1x1";
  expect("tcvt rmode=NONE", {"f32: 1.5", i16}, {"2 1", "0 3"});
  expect("tcvt rmode=RINT", {"f32: 1.5", i16}, {"2", "1"});
  expect("tcvt", {"i32: 40000", i16}, {"32767 -25536", "32766 0"});
  expect("tcvt sat_mode=ON", {"i32: 40000", i16}, {"32767", "-25536"});
  expect("tcvt sat_mode=OFF", {"i32: 40000", i16}, {"-25536", "32767"});
  expect("tcvt sat_mode=ON", {"f32: 1e6", kF16}, {"inf 65504", "65472 nan"});
  expect("tcvt sat_mode=OFF", {"f32: 1e6", kF16}, {"inf", "65504"});
  expect("tcvt sat_mode=OFF", {"f32: 40000", "i32 valid=1x1", i16}, {"-25536", "32767"});
  CHECK(allowanceOf("tcvt sat_mode=OFF", {"f32: 40000", i16}).allowsAnything());
  CHECK(allowanceOf("tcvt sat_mode=ON", {"f32: nan", i16}).allowsAnything());
}

TEST_CASE("stores that compute have an allowance of their own") {
  expect("tstore", {"f32 acc: 1e6", "f16 view: 0"}, {"inf 65504", "65472"});
  expect("tstore atomicType=atomic_add", {"f32: 0x1p-127", "f32 view: 0x1p-126"},
         {"0x1.8p-126 0x1p-126", "0"});
}

TEST_CASE("a select is open only where flushing would change its comparison") {
  Bench bench("a5", Purpose::Judge);
  const spec::Tile src = bench.tile("f32: 0x1p-127 0x1p-126 -0x1p-127");
  const spec::Tile mask = bench.tile("ui8 valid=1x1");
  const spec::Tile dst = bench.tile("f32 valid=1x3");
  bench.run("tcmps cmpMode=gt", {src, bench.operand("f32 scalar: 0"), mask});
  bench.run("tsels", {mask, src, bench.operand("f32 scalar: 9"), dst});
  const Latitude latitude = bench.machine.latitudeOf(dst);
  CHECK(latitude(0, 0).fit(9) == Fit::Allowed);
  CHECK(latitude(0, 1).fit(9) == Fit::Wrong);
  CHECK(latitude(0, 2).fit(-0x1p-127) == Fit::Wrong);
}

TEST_CASE("an allowance follows a move and ends when its tile is overwritten") {
  Bench bench("a5", Purpose::Judge);
  const spec::Tile first = bench.tile("f32: 0");
  const spec::Tile second = bench.tile(kF32);
  bench.run("texp", {first, first});
  bench.run("tmov", {first, second});
  bench.run("tload", {bench.view("f32 view: 1"), first});
  CHECK(!bench.machine.latitudeOf(first));
  CHECK(bench.machine.latitudeOf(second)(0, 0).fit(0x1.000002p0) == Fit::Allowed);
}

}  // namespace tilecert::interpreter::tests
