// The 8- and 4-bit floats against lists of their values. The conversions of i4 are swept with those
// of the other integers.
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <random>

#include "interpreter/tests/narrow_oracle.hpp"
#include "interpreter/tests/sweep.hpp"
#include "spec/tests/catch.hpp"

namespace tilecert::interpreter::tests {
namespace {

constexpr std::array kSignedTypes{DType::F8E4M3, DType::F8E5M2, DType::HiF8, DType::F4E2M1,
                                  DType::F4E1M2};

/// The one mode that is certain for an 8-bit float; see erratum narrow-rounding.
Rounding nearestIn(DType type) {
  return type == DType::HiF8 ? Rounding::NearestAway : Rounding::NearestEven;
}

/// Each value and each midpoint with their f32 neighbours, the ends of f32, and seeded values from
/// far below the format's range to far above; all with both signs.
Patterns floatsAround(const NarrowFormat& format) {
  Patterns inputs{0, 1, 0x00800000, 0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fc00000};
  const std::vector<double> magnitudes = format.magnitudes();
  for (std::size_t n = 1; n < magnitudes.size(); ++n) {
    for (const double centre : {magnitudes[n], (magnitudes[n - 1] + magnitudes[n]) / 2}) {
      const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(centre));
      inputs.insert(inputs.end(), {bits - 1, bits, bits + 1});
    }
  }
  std::mt19937_64 random(magnitudes.size());
  constexpr std::uint64_t kBinade = 1U << 23;
  for (int n = 0; n < 8192; ++n) inputs.push_back(100 * kBinade + random() % (48 * kBinade));
  for (const std::uint64_t bits : Patterns(inputs)) inputs.push_back(bits | 0x80000000U);
  return inputs;
}

void sweepNarrowing(DType from, DType to, std::string_view mode, Rounding rounding,
                    bool saturates) {
  const NarrowFormat format(to);
  const std::string statement =
      fmt::format("tcvt rmode={} sat_mode={}", mode, saturates ? "ON" : "OFF");
  const Patterns inputs = from == DType::F32 ? floatsAround(format) : inputsOf(from);
  const Patterns results = resultsOf(statement, from, {inputs}, to);
  Differences differences;
  for (std::size_t n = 0; n < inputs.size(); ++n) {
    const double value = decode(from, inputs[n]);
    // The MX specification leaves a NaN to the implementation where the format has none.
    if (std::isnan(value) && isPacked(to)) continue;
    if (!same(format.valueOf(results[n]), format.rounded(value, rounding, saturates)))
      differences.add(
          fmt::format("{} {:a} to {} {:#x}", nameOf(from), value, nameOf(to), results[n]));
  }
  differences.expectNone(statement);
}

}  // namespace

TEST_CASE("the lists of narrow values have the limits that their specifications print") {
  struct Landmark {
    DType type;
    unsigned code;
    double value;
  };
  constexpr auto kLandmarks = std::to_array<Landmark>({
      {DType::F8E4M3, 0x01, 0x1p-9},
      {DType::F8E4M3, 0x08, 0x1p-6},
      {DType::F8E4M3, 0x38, 1},
      {DType::F8E4M3, 0xfe, -448},
      {DType::F8E4M3, 0x7f, NAN},
      {DType::F8E5M2, 0x01, 0x1p-16},
      {DType::F8E5M2, 0x04, 0x1p-14},
      {DType::F8E5M2, 0x7b, 57344},
      {DType::F8E5M2, 0xfc, -INFINITY},
      {DType::F8E5M2, 0x7d, NAN},
      {DType::HiF8, 0x01, 0x1p-22},
      {DType::HiF8, 0x7e, 0x1p-15},
      {DType::HiF8, 0x6e, 0x1p15},
      {DType::HiF8, 0x6f, INFINITY},
      {DType::HiF8, 0x80, NAN},
  });
  for (const auto& [type, code, value] : kLandmarks) {
    INFO(nameOf(type) << " " << code);
    CHECK(same(NarrowFormat(type).valueOf(code), value));
  }
}

TEST_CASE("every code of a signed narrow float decodes to its value") {
  const DType type = GENERATE(from_range(kSignedTypes));
  const NarrowFormat format(type);
  Differences differences;
  for (const std::uint64_t code : inputsOf(type)) {
    if (!same(realOfBits(type, code), format.valueOf(code))) differences.add(std::to_string(code));
  }
  differences.expectNone(nameOf(type));
}

TEST_CASE("the codes of e8m0 are the powers of two and a NaN") {
  double power = 0x1p-127;
  for (unsigned code = 0; code < 255; ++code, power *= 2) {
    CHECK(realOfBits(DType::E8M0, code) == power);
    CHECK(bitsOfReal(DType::E8M0, power) == code);
  }
  CHECK(std::isnan(realOfBits(DType::E8M0, 255)));
  CHECK(bitsOfReal(DType::E8M0, NAN) == 255);
}

TEST_CASE("the codes of i4 are in two's complement") {
  constexpr std::array kValues{0, 1, 2, 3, 4, 5, 6, 7, -8, -7, -6, -5, -4, -3, -2, -1};
  for (unsigned code = 0; code < kValues.size(); ++code)
    CHECK(integerOfBits(DType::I4, code) == kValues[code]);
}

TEST_CASE("tcvt widens every narrow float exactly") {
  for (const spec::TypeChoice& types : typesOf("tcvt")) {
    if (!isNarrowFloat(types[0])) continue;
    const NarrowFormat format(types[0]);
    const Patterns codes = inputsOf(types[0]);
    const Patterns results = resultsOf("tcvt", types[0], {codes}, types[1]);
    Differences differences;
    for (const std::uint64_t code : codes) {
      if (!same(decode(types[1], results[code]), format.valueOf(code)))
        differences.add(std::to_string(code));
    }
    differences.expectNone(nameOf(types[0]));
  }
}

TEST_CASE("tcvt rounds to a narrow float in every certain mode") {
  for (const spec::TypeChoice& types : typesOf("tcvt")) {
    if (!isNarrowFloat(types[1])) continue;
    for (const auto& [mode, rounding] : std::span(kRoundings).subspan(1)) {
      const bool isCertain =
          isPacked(types[1]) ? rounding != Rounding::Odd : rounding == nearestIn(types[1]);
      if (!isCertain) continue;
      sweepNarrowing(types[0], types[1], mode, rounding, false);
      sweepNarrowing(types[0], types[1], mode, rounding, true);
    }
  }
}

TEST_CASE("bitsOfReal rounds to a narrow float in each direction") {
  const DType type = GENERATE(from_range(kSignedTypes));
  const NarrowFormat format(type);
  const Patterns inputs = floatsAround(format);
  for (const Rounding rounding : {nearestIn(type), Rounding::NearestAway, Rounding::Down,
                                  Rounding::Up, Rounding::TowardZero}) {
    Differences differences;
    for (const std::uint64_t bits : inputs) {
      const double value = decode(DType::F32, bits);
      const bool isDirected = rounding > Rounding::NearestAway;
      if (std::isnan(value) || (isDirected && std::abs(value) > format.largest())) continue;
      if (!same(format.valueOf(bitsOfReal(type, value, rounding)),
                format.rounded(value, rounding, false)))
        differences.add(fmt::format("{:a} by rounding {}", value, static_cast<int>(rounding)));
    }
    differences.expectNone(nameOf(type));
  }
}

}  // namespace tilecert::interpreter::tests
