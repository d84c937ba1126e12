#include "interpreter/tests/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "interpreter/tests/bench.hpp"
#include "spec/legality/tables.hpp"
#include "spec/tests/catch.hpp"

namespace tilecert::interpreter::tests {

void Differences::expectNone(std::string_view statement) const {
  INFO(statement << ", first at " << first);
  CHECK(count == 0);
}

std::vector<spec::TypeChoice> typesOf(std::string_view mnemonic) {
  const spec::Tables& tables = spec::Tables::builtIn();
  return tables.profile("cpu").legalTypes(tables.instruction(mnemonic));
}

Patterns resultsOf(std::string_view statement, DType from, const std::vector<Patterns>& sources,
                   DType to, bool updates) {
  constexpr std::int64_t kCols = 256;
  const std::int64_t count = std::ssize(sources[0]);
  Patterns results;
  Bench bench;
  while (std::ssize(results) < count) {
    const std::int64_t rowsLeft = spec::ceilDiv(count - std::ssize(results), kCols);
    const Extent valid{std::min<std::int64_t>(16, rowsLeft), kCols};
    const auto tileAt = [&](std::size_t place, DType type) {
      return bench.tile(fmt::format("{} capacity=16x{} valid={}x{} address={}", nameOf(type), kCols,
                                    valid.rows, kCols, place * 32768));
    };
    std::vector<spec::Operand> operands;
    for (const Patterns& source : sources) {
      Matrix values(from, valid);
      for (std::int64_t n = 0; n < values.size(); ++n)
        values.setBits(n, source[(results.size() + n) % count]);
      const spec::Tile tile = tileAt(operands.size(), from);
      bench.write(tile, values);
      operands.emplace_back(tile);
    }
    if (!updates) operands.emplace_back(tileAt(operands.size(), to));
    bench.run(statement, operands);
    const Matrix values = bench.read(std::get<spec::Tile>(operands.back()), valid);
    REQUIRE(values.allDefined());
    for (std::int64_t n = 0; n < values.size(); ++n) results.push_back(values.bits(n));
  }
  results.resize(count);
  return results;
}

}  // namespace tilecert::interpreter::tests
