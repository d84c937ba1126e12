#include "targets/host/host.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include "spec/assembly/parser.hpp"
#include "spec/tests/catch.hpp"

namespace tilecert::targets::host {
namespace {

struct Use {
  std::string mnemonic;
  std::vector<std::string> ins;
  std::string out = "d";
  std::string modes{};
};

/// Writes a program whose first buffer holds its inputs and whose second takes its results.
class Kernel {
 public:
  Kernel(std::string inputType, std::string outputType)
      : inputType_(std::move(inputType)), outputType_(std::move(outputType)) {}

  /// Declares `%name`. `type` is what goes between the brackets of `!pto.tile_buf<>`.
  Kernel& tile(const std::string& name, const std::string& type, int addressBytes) {
    const std::string address = constant(addressBytes, "i64");
    types_[name] = fmt::format("!pto.tile_buf<{}>", type);
    return add(fmt::format("%{} = pto.alloc_tile addr = {} : {}", name, address, types_[name]));
  }

  Kernel& load(const std::string& name, int rows, int cols, int offsetElements = 0) {
    return use({"tload", {window("%in", inputType_, rows, cols, offsetElements)}, name});
  }

  Kernel& store(const std::string& name, int rows, int cols) {
    return use({"tstore", {name}, window("%out", outputType_, rows, cols, 0)});
  }

  Kernel& use(const Use& call) {
    std::vector<std::string> types(call.ins.size());
    std::ranges::transform(call.ins, types.begin(), [&](const auto& in) { return types_.at(in); });
    return add(fmt::format("pto.{} ins(%{} {} : {}) outs(%{} : {})", call.mnemonic,
                           fmt::join(call.ins, ", %"), call.modes, fmt::join(types, ", "), call.out,
                           types_.at(call.out)));
  }

  Kernel& add(const std::string& line) {
    body_ += line + "\n";
    return *this;
  }

  template <class Output, class Input>
  [[nodiscard]] std::vector<Output> run(std::string_view profile, std::vector<Input> inputs,
                                        std::size_t outputElements) const {
    const spec::Module module = spec::parse(
        fmt::format("func.func @f(%in: !pto.ptr<{}>, %out: !pto.ptr<{}>) {{\n{}return\n}}",
                    inputType_, outputType_, body_),
        spec::Tables::builtIn());
    std::vector<Output> outputs(outputElements);
    const std::array<RunArgument, 2> arguments{bytesIn(inputs), bytesIn(outputs)};
    const std::unique_ptr<Backend> backend = makeBackend();
    backend->load(module.functions.front(), profile);
    backend->run(arguments);
    return outputs;
  }

  /// Runs on zeros, for the sake of the checks.
  void tryOn(std::string_view profile) const {
    static_cast<void>(run<float>(profile, std::vector<float>(64), 64));
  }

 private:
  template <class Element>
  static std::span<std::uint8_t> bytesIn(std::vector<Element>& elements) {
    return {reinterpret_cast<std::uint8_t*>(elements.data()), elements.size() * sizeof(Element)};
  }

  std::string freshName() { return fmt::format("v{}", names_++); }

  std::string constant(int value, std::string_view type = "index") {
    std::string name = "%" + freshName();
    add(fmt::format("{} = arith.constant {} : {}", name, value, type));
    return name;
  }

  std::string window(std::string_view pointer, const std::string& type, int rows, int cols,
                     int offsetElements) {
    const std::string height = constant(rows);
    const std::string width = constant(cols);
    const std::string zero = constant(0);
    const std::string one = constant(1);
    const std::string offset = constant(offsetElements);
    const std::string view = "%" + freshName();
    std::string part = freshName();
    add(
        fmt::format("{0} = pto.make_tensor_view {1}, shape = [{2}, {3}], strides = [{3}, {4}] "
                    "{{layout = #pto.layout<nd>}} : !pto.tensor_view<?x?x{5}>",
                    view, pointer, height, width, one, type));
    types_[part] = fmt::format("!pto.partition_tensor_view<?x?x{}>", type);
    add(
        fmt::format("%{} = pto.partition_view {}, offsets = [{}, {}], sizes = [{}, {}] : "
                    "!pto.tensor_view<?x?x{}> -> {}",
                    part, view, zero, offset, height, width, type, types_[part]));
    return part;
  }

  std::string inputType_;
  std::string outputType_;
  std::string body_;
  std::map<std::string, std::string> types_;
  int names_ = 0;
};

/// Runs instructions on the rows `a` and `b`, with a mask `m` at hand, and returns the row `d`.
template <class Output, class Input>
std::vector<Output> onRows(const std::string& from, const std::string& to,
                           const std::vector<Use>& instructions, std::vector<Input> a,
                           const std::vector<Input>& b = {}) {
  const int cols = static_cast<int>(a.size());
  const auto row = [&](const std::string& type) {
    return fmt::format("vec, 1x32x{}, valid=1x{}", type, cols);
  };
  Kernel kernel(from, to);
  kernel.tile("a", row(from), 0)
      .tile("b", row(from), 256)
      .tile("d", row(to), 512)
      .tile("m", row("ui8"), 768)
      .load("a", 1, cols);
  if (!b.empty()) kernel.load("b", 1, cols, cols);
  a.insert(a.end(), b.begin(), b.end());
  for (const Use& instruction : instructions) kernel.use(instruction);
  return kernel.store("d", 1, cols).run<Output>("a5", std::move(a), cols);
}

std::vector<Use> binary(const std::string& mnemonic) { return {{mnemonic, {"a", "b"}}}; }

std::vector<Use> convert(const std::string& rounding, const std::string& saturation) {
  return {{"tcvt",
           {"a"},
           "d",
           fmt::format("{{rmode = #pto<round_mode {}>, sat_mode = #pto<saturation_mode {}>}}",
                       rounding, saturation)}};
}

using Floats = std::vector<float>;
using Halves = std::vector<std::uint16_t>;
using Shorts = std::vector<std::int16_t>;
using Longs = std::vector<std::int64_t>;

TEST_CASE("host wraps integer sums") {
  CHECK(onRows<std::int16_t>("i16", "i16", binary("tadd"), Shorts{32767, -5}, Shorts{1, 2}) ==
        Shorts{-32768, -3});
}

TEST_CASE("host gives trem the divisor's sign and tfmod the dividend's") {
  const Shorts a{7, -7, 7, -7};
  const Shorts b{3, 3, -3, -3};
  CHECK(onRows<std::int16_t>("i16", "i16", binary("trem"), a, b) == Shorts{1, 2, -2, -1});
  CHECK(onRows<std::int16_t>("i16", "i16", binary("tfmod"), a, b) == Shorts{1, -1, 1, -1});
}

TEST_CASE("host survives the divisions that trap") {
  const Longs a{std::numeric_limits<std::int64_t>::min(), 1, -9};
  CHECK(onRows<std::int64_t>("i64", "i64", binary("tdiv"), a, Longs{-1, 0, 2})[2] == -4);
}

TEST_CASE("host rounds to f16 in the direction asked") {
  // Half way between 1 and the next f16, its negative, and a value past the largest f16.
  const Floats values{1 + 0x1p-11F, -1 - 0x1p-11F, 70000};
  const auto to = [&](const std::string& rounding) {
    return onRows<std::uint16_t>("f32", "f16", convert(rounding, "OFF"), values);
  };
  CHECK(to("RINT") == Halves{0x3c00, 0xbc00, 0x7c00});
  CHECK(to("ROUND") == Halves{0x3c01, 0xbc01, 0x7c00});
  CHECK(to("FLOOR") == Halves{0x3c00, 0xbc01, 0x7bff});
  CHECK(to("CEIL") == Halves{0x3c01, 0xbc00, 0x7c00});
  CHECK(to("TRUNC") == Halves{0x3c00, 0xbc00, 0x7bff});
  CHECK(to("ODD") == Halves{0x3c01, 0xbc01, 0x7bff});
}

TEST_CASE("host rounds an i64 to f32 once") {
  // Through a double, the final 1 would be lost and the tie would go down.
  const Longs justPastTie{(std::int64_t{1} << 60) + (std::int64_t{1} << 36) + 1};
  CHECK(onRows<float>("i64", "f32", convert("RINT", "ON"), justPastTie) == Floats{0x1.000002p60F});
}

TEST_CASE("host saturates or wraps a float that does not fit") {
  const Floats values{40000, -1e30F, 2.5F};
  CHECK(onRows<std::int16_t>("f32", "i16", convert("RINT", "ON"), values) ==
        Shorts{32767, -32768, 2});
  CHECK(onRows<std::int16_t>("f32", "i16", convert("RINT", "OFF"), values) == Shorts{-25536, 0, 2});
}

TEST_CASE("host selects by the mask that it compared into") {
  const std::vector<Use> smaller{{"tcmp", {"a", "b"}, "m", "{cmpMode = #pto<cmp lt>}"},
                                 {"tsel", {"m", "a", "b"}}};
  CHECK(onRows<float>("f32", "f32", smaller, Floats{1, 9, 1, 9, 1, 9, 1, 9, 9, 1}, Floats(10, 5)) ==
        Floats{1, 5, 1, 5, 1, 5, 1, 5, 5, 1});
}

TEST_CASE("host lays an NZ tile out box by box") {
  Floats counting(256);
  std::iota(counting.begin(), counting.end(), 0.0F);
  const Floats stored =
      Kernel("f32", "f32")
          .tile("boxed", "mat, 16x16xf32, blayout=col_major, slayout=row_major", 0)
          .tile("flat", "mat, 1x256xf32", 0)
          .load("boxed", 16, 16)
          .store("flat", 1, 256)
          .run<float>("a2a3", counting, 256);
  CHECK(stored[7] == 7);
  CHECK(stored[8] == 16);
  CHECK(stored[128] == 8);
}

TEST_CASE("host multiplies matrices on every profile") {
  const std::string shape = "16x16xf32, valid=2x2";
  const std::string nz = shape + ", blayout=col_major, slayout=row_major";
  Kernel kernel("f32", "f32");
  kernel.tile("staged", "mat, " + nz, 0)
      .tile("a", "left, " + nz, 0)
      .tile("b", "right, " + shape + ", slayout=col_major", 0)
      .tile("c", "acc, " + nz + ", fractal=1024", 0)
      .load("staged", 2, 2)
      .use({"tmov", {"staged"}, "a"})
      .load("staged", 2, 2, 4)
      .use({"tmov", {"staged"}, "b"})
      .use({"tmatmul", {"a", "b"}, "c"})
      .store("c", 2, 2);
  const std::string profile = GENERATE("a2a3", "a5", "cpu");
  CHECK(kernel.run<float>(profile, Floats{1, 2, 3, 4, 5, 6, 7, 8}, 4) == Floats{19, 22, 43, 50});
}

TEST_CASE("host lets cpu do what either device does, and no mixture") {
  const auto reciprocal = [](int dstAddressBytes) {
    return Kernel("f32", "f32")
        .tile("a", "vec, 1x8xf32", 0)
        .tile("d", "vec, 1x8xf32", dstAddressBytes)
        .use({"trecip", {"a"}, "d"});
  };
  CHECK_NOTHROW(reciprocal(32).tryOn("a2a3"));
  CHECK_THROWS_AS(reciprocal(0).tryOn("a2a3"), Refusal);
  CHECK_NOTHROW(reciprocal(0).tryOn("cpu"));

  // Only A2/A3 stores from Mat, and only A5 takes an empty region.
  const auto storeFromMat = [](int rows) {
    return Kernel("f32", "f32")
        .tile("a", fmt::format("mat, 1x8xf32, valid={}x8", rows), 0)
        .store("a", rows, 8);
  };
  CHECK_THROWS_AS(storeFromMat(1).tryOn("a5"), Refusal);
  CHECK_NOTHROW(storeFromMat(1).tryOn("cpu"));
  CHECK_THROWS_AS(storeFromMat(0).tryOn("cpu"), Refusal);
}

TEST_CASE("host keeps tiles and views inside their buffers") {
  const auto loadAt = [](int addressBytes, int offsetElements) {
    Kernel("f32", "f32")
        .tile("a", "vec, 1x8xf32", addressBytes)
        .load("a", 1, 8, offsetElements)
        .tryOn("a2a3");
  };
  CHECK_NOTHROW(loadAt(192 * 1024 - 32, 56));
  CHECK_THROWS_AS(loadAt(192 * 1024, 0), Refusal);
  CHECK_THROWS_AS(loadAt(16, 0), Refusal);
  CHECK_THROWS_AS(loadAt(0, 57), Refusal);
  CHECK_THROWS_AS(loadAt(0, -1), Refusal);
}

TEST_CASE("host declines scalar arithmetic") {
  Kernel kernel("f32", "f32");
  kernel.add("%x = arith.constant 1 : index").add("%y = arith.addi %x, %x : index");
  CHECK_THROWS_AS(kernel.tryOn("cpu"), Unsupported);
}

}  // namespace
}  // namespace tilecert::targets::host
