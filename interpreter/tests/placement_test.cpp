// Where a tile's elements lie, and which of its neighbours survive a write.
#include <fmt/format.h>

#include "interpreter/stepper.hpp"
#include "interpreter/tests/bench.hpp"
#include "spec/assembly/parser.hpp"
#include "spec/legality/tables.hpp"
#include "spec/tests/catch.hpp"

namespace tilecert::interpreter::tests {
namespace {

std::string rows(DType type, std::string_view text) { return spell(parseMatrix(type, text)); }

/// Runs a whole program that takes one pointer, to the f32 values 0 to 99.
void runModule(Bench& bench, const std::string& text) {
  const spec::Module module = spec::parse(text, spec::Tables::builtIn());
  const std::vector<spec::Value> arguments{
      spec::Pointer{bench.buffer(parseMatrix(DType::F32, "0..99"))}};
  Stepper(module, module.functions[0], arguments, bench.machine).run();
  CHECK(bench.machine.warnings.empty());
}

/// What a 3 by 16 tile of counting values holds after `body`.
std::string parentAfter(std::string_view profile, std::string_view body) {
  Bench bench(profile);
  runModule(bench, fmt::format(R"(
    !parent = !pto.tile_buf<vec, 3x16xf32>
    func.func @main(%in: !pto.ptr<f32>) {{
      %all = pto.make_tensor_view %in, shape = [3, 16], strides = [20, 1]
          : !pto.tensor_view<3x16xf32>
      %parent = pto.alloc_tile addr = 64 : !parent
      pto.tload %parent, %all
      {}
    }})",
                               body));
  return bench.show(bench.tile("f32 capacity=3x16 valid=3x16 address=64"));
}

}  // namespace

TEST_CASE("the first of two 4-bit elements is the low half of their byte") {
  Bench bench("a5");
  const spec::Tile bytes = bench.tile("ui8 address=0 valid=2x2");
  SECTION("a row of floats takes half a byte per column") {
    bench.tile("f4e2m1 capacity=2x64 address=0: 0.5 6 -0.5 0; 1 2 3 4");
    CHECK(bench.show(bytes) == rows(DType::UI8, "0x71 0x09; 0x42 0x65"));
  }
  SECTION("a row of i4 takes a byte per column") {
    bench.tile("i4 capacity=2x32 address=0: 1 7 -7 0; 2 4 5 6");
    CHECK(bench.show(bytes) == rows(DType::UI8, "0x71 0x09; 0x42 0x65"));
  }
}

TEST_CASE("a view of 4-bit floats counts its extents and strides in them") {
  Bench bench("a5");
  spec::View view{DType::F4E2M1, spec::Layout::ND, {1, 1, 1, 2, 2}, {0, 0, 0, 4, 1}};
  view.offsetElements = 2;
  view.buffer = bench.buffer(parseMatrix(DType::UI8, "0 0x71 0 0x9a"));
  const spec::Tile tile = bench.tile("f4e2m1 capacity=2x64 valid=2x2");
  bench.run("tload", {view, tile});
  CHECK(bench.show(tile) == "0.5 6; -1 -0.5");
  view.buffer = bench.buffer(parseMatrix(DType::UI8, "1 1 1 1"));
  bench.run("tstore", {tile, view});
  CHECK(spell(bench.contentsOf(view.buffer, DType::UI8)) == rows(DType::UI8, "1 0x71 1 0x9a"));
}

// Erratum compact-modes. A box of f32 is 16 by 8, so the second column of boxes starts after as
// many rows of 8 as the first has.
TEST_CASE("a compact mode spaces the columns of boxes by the valid rows") {
  const auto [mode, rowsPerColumn] = GENERATE(table<std::string_view, int>(
      {{"normal", 16}, {"row_plus_one", 17}, {"row_aligned_padding", 48}}));
  CAPTURE(mode);
  Bench bench("a5");
  bench.run("tmov",
            {bench.tile("f32: 0..15; 15x 20..35"),
             bench.tile(fmt::format("f32 nz {} capacity=48x16 valid=16x16 address=0", mode))});
  CHECK(bench.show(bench.tile("f32 capacity=1x16 valid=1x16 address=0")) ==
        rows(DType::F32, "0..7 20..27"));
  CHECK(bench.show(bench.tile(
            fmt::format("f32 capacity=1x16 valid=1x16 address={}", rowsPerColumn * 32))) ==
        rows(DType::F32, "8..15 28..35"));
}

TEST_CASE("tfillpad keeps to the valid rows of boxes under row_aligned_padding") {
  Bench bench(GENERATE("a2a3", "a5"));
  const spec::Tile tile =
      bench.tile("f16 mat nz zero row_aligned_padding capacity=32x16 address=0: 1..16; 3..18");
  bench.run("tfillpad", {tile, tile});
  CHECK(spell(bench.read(tile, {17, 3})) == rows(DType::F16, "1 2 3; 3 4 5; 14x 0 0 0; ? ? ?"));
}

// Erratum load-padding.
TEST_CASE("tload pads each valid row to the end of its last block") {
  const auto [pad, expected] =
      GENERATE(table<std::string_view, std::string_view>({{"null", "1 2 3 ?*13; ?*16"},
                                                          {"zero", "1 2 3 0*5 ?*8; ?*16"},
                                                          {"max", "1 2 3 inf*5 ?*8; ?*16"},
                                                          {"min", "1 2 3 -inf*5 ?*8; ?*16"},
                                                          {"pad=2.5", "1 2 3 2.5*5 ?*8; ?*16"}}));
  CAPTURE(pad);
  Bench bench(GENERATE("a2a3", "a5"));
  const spec::Tile tile = bench.tile(fmt::format("f32 {} capacity=2x16 valid=1x3", pad));
  bench.run("tload", {bench.view("f32 view: 1 2 3"), tile});
  CHECK(spell(bench.read(tile, {2, 16})) == rows(DType::F32, expected));
}

TEST_CASE("an integer tile is padded with the value of its custom pad") {
  Bench bench;
  const spec::Tile tile = bench.tile("i32 pad=-7 capacity=1x8 valid=1x3");
  bench.run("tload", {bench.view("i32 view: 1 2 3"), tile});
  CHECK(spell(bench.read(tile, {1, 8})) == "1 2 3 -7 -7 -7 -7 -7");
}

TEST_CASE("a write through a window leaves the rest of its parent defined") {
  const std::string_view profile = GENERATE("a2a3", "a5");
  CHECK(parentAfter(profile, R"(
          %window = pto.subset %parent[1, 8] sizes [2, 8] : !parent
          pto.texpands %window, -1.0)") == rows(DType::F32, "0..15; 20..27 -1*8; 40..47 -1*8"));
  CHECK(parentAfter(profile, R"(
          %window = pto.alloc_tile : !pto.tile_buf<vec, 2x16xf32, valid=1x3>
          pto.tsubview %window, %parent, 1, 8
          pto.texpands %window, -1.0)") == rows(DType::F32, "0..15; 20..27 -1*3 31..35; 40..55"));
}

TEST_CASE("windows side by side do not overlap and a window may have its own") {
  CHECK(parentAfter(GENERATE("a2a3", "a5"), R"(
          %left = pto.subset %parent[0, 0] sizes [3, 8] : !parent
          %right = pto.subset %parent[0, 8] sizes [3, 8] : !parent
          pto.tadds %right, %left, 100.0
          %corner = pto.subset %left[2, 0] sizes [1, 8] : !pto.tile_buf<vec, 3x8xf32>
          pto.texpands %corner, -1.0)") ==
        rows(DType::F32, "0..7 100..107; 20..27 120..127; -1*8 140..147"));
}

// Erratum memrefs.
TEST_CASE("a memref is a view in global memory and a tile elsewhere") {
  CHECK(Bench(GENERATE("a2a3", "a5")).runProgram(R"(
          %all = pto.make_tensor_view %in, shape = [2, 8], strides = [10, 1]
              : !pto.tensor_view<2x8xf32>
          %global = pto.tensor_view_addr %all
              : !pto.tensor_view<2x8xf32> -> memref<2x8xf32, strided<[10, 1]>, #pto.address_space<gm>>
          %local = memref.alloc() : memref<2x8xf32, #pto.address_space<vec>>
          pto.tload %local, %global
          pto.tadd %local, %local, %local
          %t = pto.treshape %local : memref<2x8xf32, #pto.address_space<vec>>
              -> !pto.tile_buf<vec, 2x8xf32, valid=2x3>
          pto.tstore %t, %result)") == "0 2 4; 20 22 24");
}

}  // namespace tilecert::interpreter::tests
