#include <fmt/format.h>

#include "interpreter/tests/bench.hpp"
#include "spec/tests/catch.hpp"

namespace tilecert::interpreter::tests {
namespace {

using spec::Layout;

/// Where element (i, j) lies, in elements.
using Offset = std::int64_t (*)(std::int64_t i, std::int64_t j);

Matrix counting(Extent extent) {
  Matrix values(DType::I32, extent);
  for (std::int64_t n = 0; n < values.size(); ++n) values.setBits(n, n);
  return values;
}

Matrix offsets(Extent extent, Offset offset) {
  Matrix values(DType::I32, extent);
  for (std::int64_t n = 0; n < values.size(); ++n)
    values.setBits(n, offset(n / extent.cols, n % extent.cols));
  return values;
}

/// Reads counting bytes through a 32 by 64 tile, and then writes them back through it.
void checkByteOrder(std::string_view location, std::string_view layout, Offset offset,
                    std::string_view profile = "a5") {
  INFO(location << " " << layout << " on " << profile);
  Bench bench(profile);
  const Extent extent{32, 64};
  const spec::Tile tile =
      bench.tile(fmt::format("i32 {} {} capacity=32x64 valid=32x64 address=64", location, layout));
  const spec::Tile alias =
      bench.tile(fmt::format("i32 {} nd capacity=1x2048 valid=1x2048 address=64", location));
  bench.write(alias, counting(alias.valid));
  CHECK(bench.show(tile) == spell(offsets(extent, offset)));
  bench.machine.reset();
  bench.write(tile, offsets(extent, offset));
  CHECK(bench.show(alias) == spell(counting(alias.valid)));
}

/// Loads from a buffer whose elements hold their offsets, and stores into one full of -1.
void checkView(spec::View view, std::string_view tileText, const std::string& expected) {
  const std::string_view profile = GENERATE("a2a3", "a5");
  Bench bench(profile);
  const Extent size{1, 12000};
  const spec::Tile tile = bench.tile(tileText);
  view.buffer = bench.buffer(counting(size));
  bench.run("tload", {view, tile});
  REQUIRE(bench.show(tile) == expected);

  Matrix stored = Matrix::filled(DType::I32, size, 0xffffffff);
  view.buffer = bench.buffer(stored);
  bench.run("tstore", {tile, view});
  const Matrix loaded = parseMatrix(DType::I32, expected);
  for (std::int64_t n = 0; n < loaded.size(); ++n)
    stored.setBits(static_cast<std::int64_t>(loaded.bits(n)), loaded.bits(n));
  CHECK((bench.contentsOf(view.buffer, DType::I32).bytes == stored.bytes));
}

}  // namespace

TEST_CASE("an alias shows the byte order of each layout") {
  // A box of i32 is 16 by 8, or 8 by 16 in ZN; an accumulator's is 16 by 16.
  const Offset nz = [](auto i, auto j) { return j / 8 * 256 + i * 8 + j % 8; };
  const Offset zn = [](auto i, auto j) { return i / 8 * 512 + j * 8 + i % 8; };
  const Offset zz = [](auto i, auto j) { return i / 16 * 1024 + j / 8 * 128 + i % 16 * 8 + j % 8; };
  checkByteOrder("vec", "nd", [](auto i, auto j) { return i * 64 + j; });
  checkByteOrder("vec", "dn", [](auto i, auto j) { return j * 32 + i; });
  checkByteOrder("mat", "nz", nz);
  checkByteOrder("mat", "zn", zn);
  checkByteOrder("mat", "zz", zz);
  checkByteOrder("left", "", nz, "a5");
  checkByteOrder("left", "", zz, "a2a3");
  checkByteOrder("acc", "", [](auto i, auto j) { return j / 16 * 512 + i * 16 + j % 16; });
}

TEST_CASE("elements are little-endian") {
  Bench bench;
  bench.tile("ui32 address=0: 0x04030201");
  CHECK(bench.show(bench.tile("ui8 address=0 valid=1x5")) == "1 2 3 4 ?");
}

// With these strides, the digits of an offset are its five indices.
TEST_CASE("the outer dimensions of an ND view add rows") {
  checkView({DType::I32, Layout::ND, {2, 2, 2, 2, 2}, {10000, 1000, 100, 10, 1}}, "i32 valid=16x2",
            "0 1; 10 11; 100 101; 110 111; 1000 1001; 1010 1011; 1100 1101; 1110 1111; "
            "10000 10001; 10010 10011; 10100 10101; 10110 10111; "
            "11000 11001; 11010 11011; 11100 11101; 11110 11111");
}

TEST_CASE("the outer dimensions of a DN view add columns") {
  checkView({DType::I32, Layout::DN, {2, 2, 2, 2, 2}, {10000, 1000, 100, 1, 10}},
            "i32 dn valid=2x16",
            "0 10 100 110 1000 1010 1100 1110 10000 10010 10100 10110 11000 11010 11100 11110; "
            "1 11 101 111 1001 1011 1101 1111 10001 10011 10101 10111 11001 11011 11101 11111");
}

TEST_CASE("an NZ view has columns of boxes in its two outer dimensions") {
  const Offset offset = [](auto i, auto j) {
    return 5 + j / 16 * 10000 + j / 8 % 2 * 1000 + i * 8 + j % 8;
  };
  checkView({DType::I32, Layout::NZ, {2, 2, 2, 16, 8}, {10000, 1000, 128, 8, 1}, 0, 5},
            "i32 nz capacity=48x40 valid=32x32", spell(offsets({32, 32}, offset)));
}

TEST_CASE("a transposition swaps the indices, at every width and on either side of a vector") {
  for (const DType dtype : {DType::UI8, DType::UI16, DType::UI32, DType::UI64}) {
    for (const std::int64_t rows : {0, 1, 3, 4, 15, 16, 17, 35}) {
      for (const std::int64_t cols : {1, 2, 7, 8, 16, 33}) {
        const auto at = [dtype](std::uint64_t i, std::uint64_t j) {
          return (i * 35 + j + 1) * 0x9e3779b97f4a7c15 >> (64 - bitsOf(dtype));
        };
        Matrix source(dtype, {rows, cols});
        Matrix expected(dtype, {cols, rows});
        for (std::int64_t n = 0; n < rows * cols; ++n) {
          source.setBits(n, at(n / cols, n % cols));
          expected.setBits(n, at(n % rows, n / rows));
        }
        CAPTURE(nameOf(dtype), rows, cols);
        CHECK(transposed(source).bytes == expected.bytes);
      }
    }
  }
}

}  // namespace tilecert::interpreter::tests
