// Expected values follow from the specification's formulas and tables, and from IEEE 754.
#include <fmt/format.h>

#include "spec/core/csv.hpp"
#include "spec/core/text.hpp"
#include "spec/tests/catch.hpp"
#include "targets/pisa/library.hpp"
#include "targets/pisa/machine.hpp"
#include "targets/pisa/parser.hpp"

namespace tilecert::targets::pisa {
namespace {

struct Trial {
  /// It may use `%b`, `%h`, `%w` and `%d` of 8 to 64 bits, `%p`, and its own word at `%out`.
  std::string body{};
  std::string outside{};
  std::uint32_t items = 1;
  std::uint32_t groups = 1;
  std::string otherModule{};
};

std::vector<Word> wordsOf(const Trial& trial) {
  const std::string header(kModuleHeader);
  const std::string text = fmt::format(R"({}.kernel @test(.param[8] %words) {{
      .reg .8b %b; .reg .16b %h; .reg .32b %w; .reg .64b %d, %out; .pred %p;
      ld.param.64b %out, [%words];
      umad.32b %w, %groupid.x, %localsize.x, %localid.x;
      umad.full.32b %out, %w, 8, %out;
      {}
    }} {})",
                                       header, trial.body, trial.outside);
  Machine machine(
      link({parseModule(text, "test"), parseModule(header + trial.otherModule, "other")}));
  std::vector<Word> words(std::size_t{trial.items} * trial.groups);
  Word pointer = machine.addressOfBuffer(0);
  machine.run(machine.program().functions[0],
              {{trial.groups, 1, 1},
               {trial.items, 1, 1},
               {{reinterpret_cast<std::uint8_t*>(&pointer), sizeof pointer}},
               {{{reinterpret_cast<std::uint8_t*>(words.data()), words.size() * sizeof(Word)}}},
               {},
               100'000});
  return words;
}

/// What the last statement leaves in its first operand.
Word resultOf(const std::string& statements, const std::string& outside = "") {
  const char name = statements[statements.find('%', statements.rfind(';') + 1) + 1];
  const int bits = 8 << std::string_view("bhwd").find(name);
  return wordsOf(
      {fmt::format("{}; st.global.{}b [%out], %{};", statements, bits, name), outside})[0];
}

std::string ruleBrokenBy(const Trial& trial) {
  try {
    wordsOf(trial);
  } catch (const ModuleError& error) {
    return error.diagnostic().rule;
  }
  return "none";
}

void checkResults(const std::vector<std::pair<std::string, Word>>& rows) {
  for (const auto& [statements, expected] : rows) {
    INFO(statements);
    CHECK(resultOf(statements) == expected);
  }
}

TEST_CASE("PISA's integer instructions") {
  checkResults({
      {"iadd.16b %h, 0x7fff, 1", 0x8000},
      {"iadd.dsat.16b %h, 0x7fff, 1", 0x7fff},
      {"isub.dsat.64b %d, 0x8000000000000000, 1", 0x8000'0000'0000'0000},
      {"smul.full.32b %d, -2, 3", 0xffff'ffff'ffff'fffa},
      {"umad.full.16b %w, 0xffff, 0xffff, 1", 0xfffe'0002},
      {"sdiv.32b %w, -7, 2", 0xffff'fffd},
      {"sdiv.rem.32b %w, -7, 2", 0xffff'ffff},
      {"udiv.quo.16b %h, -7, 2", 0x7ffc},
      {"smin.16b %h, -1, 1", 0xffff},
      {"umin.16b %h, -1, 1", 1},
      {"dp4a.su.32b %w, 1000, 0x000002ff, 0x000003ff", 1000 - 255 + 6},
      {"dp4a.us.32b %w, 1000, 0x000002ff, 0x000003fe", 1000 - 510 + 6},
      {"dp4a.ss.dsat.32b %w, 0x7fffffff, 1, 1", 0x7fff'ffff},
      {"mov.32b %w, -1; uaddc.co.32b %w, %p, %w, 2; uaddc.ci.32b %w, %w, 10, %p", 12},
      {"shl.32b %w, 1, 65", 2},
      {"shl.32b %w, 1, 32", 0},
      {"asr.16b %h, 0x8000, 20", 0xffff},
      {"shf.l.32b %w, 0x12345678, 0x9abcdef0, 8", 0x3456'789a},
      {"shf.r.32b %w, 0x12345678, 0x9abcdef0, 8", 0x789a'bcde},
      {"bfi.32b %w, 0xffffffff, 0x5a, 8, 28", 0xafff'ffff},
      {"ubfe.32b %w, 0x00000f80, 8, 4", 0xf8},
      {"sbfe.32b %w, 0x00000f80, 8, 4", 0xffff'fff8},
      {"bfn.0x18.32b %w, 0xaa, 0xcc, 0xf0", 0x18},
      {"bfrev.32b %w, 3", 0xc000'0000},
      {"cbit.16b %h, 0xf0f", 8},
      {"fbh.16b %h, 0x0100", 7},
      {"fbl.32b %w, 0", 0xffff'ffff},
      {"sext.32b.8b %w, 0x80", 0xffff'ff80},
      {"scmp.lt.16b %w, -1, 0", 0xffff'ffff},
      {"ucmp.lt.16b %p, -1, 0; sel.16b %h, 1, 2, !%p", 1},
  });
}

TEST_CASE("PISA's floats, in each rounding mode") {
  // In each format, -1 less half a step is a tie.
  const std::vector<std::tuple<std::string, std::string, Word>> ties{
      {"hf %h", "0x9000", 0xbc00},
      {"bf %h", "0xbb80", 0xbf80},
      {"f %w", "0xb3800000", 0xbf80'0000},
      {"df %d", "0xbca0000000000000", 0xbff0'0000'0000'0000}};
  for (const auto& [type, halfStep, minusOne] : ties) {
    for (const auto& [mode, steps] :
         std::map<std::string, Word>{{"re", 0}, {"rna", 1}, {"rd", 1}, {"ru", 0}, {"rz", 0}})
      checkResults({{fmt::format("fadd.{}.{}, -1.0, {}", mode, type, halfStep), minusOne + steps}});
  }
  checkResults({
      {"fadd.ru.df %d, 1.0, 1e-300", 0x3ff0'0000'0000'0001},
      {"fsub.rz.f %w, 1.0, 1e-30", 0x3f7f'ffff},
      {"fsub.rd.f %w, 1.0, 1.0", 0x8000'0000},
      {"fdiv.rz.f %w, 1.0, 3.0", 0x3eaa'aaaa},
      {"fdiv.f %w, 1.0, 3.0", 0x3eaa'aaab},
      {"fsqrt.ru.f %w, 2.0", 0x3fb5'04f4},
      {"fmad.f %w, 0x3f800001, 0x3f800001, 0xbf800002", 0x2880'0000},
      {"fmul.full.hf %w, 256.0, 256.0", 0x4780'0000},
      {"fmul.hf %h, 0x0400, 0.5", 0x0200},
      {"fmul.ftz.hf %h, 0x8400, 0.5", 0x8000},
      {"fadd.dsat.f %w, 1.0, 1.0", 0x3f80'0000},
      {"fadd.dsat.f %w, 0x7fc00000, 1.0", 0},
      {"fadd.f %w, 1.0, 0xffc00123", 0xffc0'0123},
      {"fmin.f %w, 0x7fc00000, 2.0", 0x4000'0000},
      {"fmax.nanp.f %w, 2.0, 0x7f800001", 0x7fc0'0001},
      {"fabs.hf %h, 0xfc01", 0x7e01},
      {"frc.f %w, -0.25", 0x3f40'0000},
      {"frnd.rna.f %w, 2.5", 0x4040'0000},
      {"frnd.ru.f %w, -0.5", 0x8000'0000},
      {"fexp2.hf %h, 3.0", 0x4800},
      {"flog2.bf %h, 8.0", 0x4040},
      {"frsqrt.fast.df %d, 4.0", 0x3fe0'0000'0000'0000},
      {"f2i.s32.f %w, -1.9", 0xffff'ffff},
      {"f2i.s8.f.re %b, 300.0", 0x7f},
      {"f2i.u16.f.rd %h, -0.5", 0},
      {"f2i.s64.df %d, 0x7ff8000000000000", 0},
      {"f2i.u64.f %d, 1e30", 0xffff'ffff'ffff'ffff},
      {"i2f.f.u64.rz %w, -1", 0x5f7f'ffff},
      {"i2f.hf.s32 %h, 70000", 0x7c00},
      {"i2f.hf.s32.dsat %h, 70000", 0x7bff},
      {"fext.f.hf %w, 0x0001", 0x3380'0000},
  });
}

TEST_CASE("PISA's vectors, packed types and address spaces") {
  const std::string pair = ".reg .v2.16b %v; mov.32b %w, 0x7fff0003; mov.32b %v.xy, %w; ";
  const std::string quad =
      ".reg .v4.32b %v; .const .align 16 @c[16] = {.64b 0x200000001, .32b 3, .32b 4};"
      "ld.const.v4.32b %v, [@c]; ";
  const std::string cell = ".shared .align 4 @s[4]; mov.32b %w, 7; st.shared.32b [@s], %w; ";
  checkResults({
      {pair + "iadd.dsat.16bx2 %v, %v, %v; mov.32b %w, %v.xy", 0x7fff'0006},
      {pair + "shl.16bx2 %v, %v, 0x40001; mov.32b %w, %v.xy", 0xfff0'0006},
      {pair + "mov.32b %w, 0x40000000; ftrunc2.hfx2 %v, %w, %w; pf2i.s16x2.hfx2 %v, %v;"
              "mov.32b %w, %v.xy",
       0x0002'0002},
      {quad + "mov.64b %d, %v.zw", 0x4'0000'0003},
      {quad + ".reg .v2.32b %u; extract.2.v2.32b %u, %v; insert.0.v2.32b %v, %u; mov.32b %w, %v.y",
       4},
      {quad + "extract.dynamic.v4.32b %w, %v, %v.y", 3},
      {cell + "addrcast.generic.shared %d, @s; ld.32b %w, [%d]", 7},
      {cell + "addrcast.generic.shared %d, @s; isaddr.private %w, %d", 0},
      {cell + "iatom.shared.incwrap.32b %w, [@s], %w; ld.shared.32b %w, [@s]", 0},
      {cell + "iatom.shared.cas.32b %w, [@s], %w, %subgroupsize; ld.shared.32b %w, [@s]", 32},
      {"mov.32b %w, 1; { .reg .32b %w; mov.32b %w, 2; } mov.32b %r2, %w; .reg .32b %r<0~3>;"
       "mov.32b %w, %r2",
       1},
  });
}

TEST_CASE("PISA's calls recurse, go through pointers and cross modules") {
  const std::string factorial = R"(
    .export .function .32b @factorial(.reg .32b %n) {
      .private .align 4 @kept[4]; .pred %p; .reg .32b %r;
      ucmp.eq.32b %p, %n, 0;
      return.cond %p, 1;
      st.private.32b [@kept], %n;
      isub.32b %n, %n, 1;
      call %r, @factorial(%n);
      ld.private.32b %n, [@kept];
      umul.32b %r, %r, %n;
      return %r;
    })";
  const Trial trial{.body =
                        "ld.const.64b %d, [@table]; mov.32b %w, 5; call %w, %d(%w);"
                        "st.global.32b [%out], %w;",
                    .outside =
                        ".import .function .32b @factorial(.reg .32b);"
                        ".const .align 8 @table[8] = { .64b @factorial };",
                    .otherModule = factorial};
  CHECK(wordsOf(trial)[0] == 120);
  Trial unlinked = trial;
  unlinked.otherModule = spec::replaced(factorial, ".export", "");
  CHECK(ruleBrokenBy(unlinked) == "pisa.link");
  unlinked.otherModule = ".export .function void @factorial() {}";
  CHECK(ruleBrokenBy(unlinked) == "pisa.link");
  CHECK(ruleBrokenBy({.outside = ".export .global @g[1];",
                      .otherModule = ".export .global @g[1];"}) == "pisa.link");
}

TEST_CASE("PISA's work-items meet at barriers and in sub-groups") {
  const std::string store = "st.global.32b [%out], %w;";
  const std::string reversal = R"(.shared .align 4 @s[12]; .reg .32b %at;
      shl.32b %at, %localid.x, 2; st.shared.32b [@s + %at], %w; barrier.workgroup;
      isub.32b %at, 8, %at; ld.shared.32b %w, [@s + %at];)";
  CHECK(wordsOf({reversal + store, "", 3, 2}) == std::vector<Word>{2, 1, 0, 5, 4, 3});
  CHECK(wordsOf({"shfl.up.32b %w, %w, 1, 0xffffffff;" + store, "", 4}) ==
        std::vector<Word>{0, 0, 1, 2});
  CHECK(wordsOf({"shfl.dn.sg.32b %w, %w, 0x1e1f01, -1;" + store, "", 4}) ==
        std::vector<Word>{1, 1, 3, 3});
  CHECK(wordsOf({"ired.sum.32b %w, %w, 0xe;" + store, "", 4}) == std::vector<Word>{0, 6, 6, 6});
  const std::vector<Word> sums = wordsOf({"ired.sum.32b %w, %w, -1;" + store, "", 34});
  CHECK((sums[0] == 496 && sums[33] == 32 + 33));
  // Lane 0 skips the first read, and is waited for at the second.
  CHECK(wordsOf({R"(ucmp.eq.32b %p, %w, 0; goto.cond %p, join; shl.32b %w, %activemask, 4;
      join:
      or.32b %w, %w, %activemask;)" +
                     store,
                 "", 3}) == std::vector<Word>{0x07, 0x67, 0x67});
  // Each spins until the one after it has counted.
  CHECK(wordsOf({R"(.reg .32b %seen; isub.32b %w, 1, %w;
      spin:
      ld.global.relaxed.32b %seen, [@n]; ucmp.ne.32b %p, %seen, %w; goto.cond %p, spin;
      iatom.global.inc.32b %w, [@n];)" +
                     store,
                 ".global .align 4 @n[4] = {.zero 4};", 2}) == std::vector<Word>{1, 0});
}

TEST_CASE("a PISA initialiser keeps its values and addresses between runs of zeros") {
  const std::string table =
      ".const @one[1] = {.8b 77};"
      ".const @c[24] = {.zero 1, .8b 0xab, .zero 2, .16b 0xcdef, .zero 2, .64b @one, .zero 8};";
  CHECK(resultOf("ld.const.64b %d, [@c]", table) == 0x0000'cdef'0000'ab00);
  CHECK(resultOf("ld.const.64b %d, [@c + 8]; ld.const.8b %b, [%d]", table) == 77);
  CHECK(resultOf("ld.const.64b %d, [@c + 16]", table) == 0);
}

TEST_CASE("PISA's model refuses what the specification forbids") {
  struct Row {
    std::string legal, part, replacement, rule;
  };
  const std::vector<Row> rows{
      {"iadd.16b %h, %h, 1;", "iadd", "iplus", "instruction"},
      {"iadd.16b %h, 1, 1;", "16b %h", "8b %b", "qualifier"},
      {"iadd.16b %h, %h, 1;", "%h, 1", "%w, 1", "operand"},
      {"iadd.16b %h, %h, 65535;", "65535", "65536", "immediate"},
      {"fadd.f %w, %w, 0x3f800000;", "0x3f800000", "0x3c00", "immediate"},
      {"fadd.re.ftz.f %w, %w, %w;", "re.ftz", "ftz.re", "qualifier"},
      {"fdiv.fast.hf %h, %h, %h;", ".fast", "", "qualifier"},
      {"dp4a.us.dsat.32b %w, 1, 1, 1;", "us", "uu", "qualifier"},
      {"bfn.0xfe.32b %w, 1, 1, 1;", "fe", "ff", "qualifier"},
      {"sext.32b.16b %w, 1;", "16b", "32b", "qualifier"},
      {".reg .v2.16b %v; iadd.16bx2 %v, %v, %v;", ", %v;", ", 1;", "operand"},
      {".reg .v2.32b %v; mov.32b %w, %v.y;", ".y", ".z", "operand"},
      {".reg .v4.16b %v;", "v4", "v8", "declaration"},
      {"mov.32b %w, %laneid;", "%w, %laneid", "%laneid, %w", "operand"},
      {"{ .reg .32b %x; mov.32b %x, 1; }", "mov.32b %x, 1; }", "} mov.32b %x, 1;", "undeclared"},
      {".reg .32b %x;", "%x", "%w", "redeclared"},
      {"goto end;\nend:\n", "goto end", "goto there", "label"},
      {"\nend:\nreturn;", ":\n", ": ", "label"},
      {"return;", ";", " 1;", "return"},
      {".shared .align 4 @s[4];", "4 @", "3 @", "declaration"},
      {".shared @s[4];", "shared", "global", "declaration"},
      {".const @c[2] = {.16b 1};", "16b", "8b", "initialiser"},
      {".const @c[2] = {.16b 1};", " = {.16b 1}", "", "initialiser"},
      {"st.global.32b [%out], %w;", "%w", "1", "operand"},
      {"ld.param.64b %d, [%words];", "param", "global", "space"},
      {"call void, @f(%w);", "%w", "%h", "call"},
      {"call void, @f(%w);", "%w", "1", "operand"},
      {"call void, @f(%w);", "@f(%w)", "@test()", "call"},
      // The rest show only in a run.
      {"addrof.64b %d, @f; call void, %d(%w);", "(%w)", "()", "call"},
      {"udiv.32b %w, 1, 1;", "1;", "0;", "divide"},
      {"ld.global.32b %w, [%out + 4];", "+ 4", "+ 8", "bounds"},
      {"ld.global.32b %w, [%out + 4];", "+ 4", "+ -4", "bounds"},
      {".reg .v2.16b %v; ld.global.v2.16b %v, [%out + 4];", "+ 4", "+ 2", "alignment"},
      {".const @c[1] = {.8b 1}; addrof.64b %d, @c; ld.8b %b, [%d];", "ld.8b %b, [%d]",
       "st.8b [%d], %b", "const"},
      {"addrcast.global.generic %d, %out;", "global.generic %d", "shared.generic %w", "space"},
      {"ucmp.eq.32b %p, %w, 9; goto.cond %p, other; barrier.workgroup; return;\nother:\n"
       "barrier.workgroup;",
       "9", "0", "barrier"},
      {"ired.or.32b %w, %w, 3;", "3;", "%laneid;", "subgroup"},
  };
  for (const auto& [legal, part, replacement, rule] : rows) {
    INFO(legal << " with " << replacement);
    Trial trial{legal, ".function void @f(.reg .32b %a) {}", 2};
    CHECK(ruleBrokenBy(trial) == "none");
    trial.body = spec::replaced(legal, part, replacement);
    CHECK(ruleBrokenBy(trial) == "pisa." + rule);
  }
  CHECK(ruleBrokenBy({"", ".function .32b @f() { }"}) == "pisa.return");
  CHECK(ruleBrokenBy({"\nagain:\ngoto again;"}) == kNotModelled);
  CHECK(ruleBrokenBy({"call void, @f();", ".function void @f() { call void, @f(); }"}) ==
        kNotModelled);
  CHECK_THROWS_AS(parseModule(".version 1.0; .target 100;", ""), ModuleError);
}

TEST_CASE("each ruling on PISA has a witness that shows it") {
  const std::string file = TILECERT_SOURCE_DIR "/targets/pisa/rulings.csv";
  const auto rows = spec::parseCsv(spec::readTextFile(file), file,
                                   {"ruling", "pages", "question", "answer", "witness", "shows"});
  REQUIRE(!rows.empty());
  for (const spec::CsvRow& row : rows) {
    INFO(row.text("ruling"));
    const std::string& shows = row.text("shows");
    if (shows.starts_with("pisa.")) {
      CHECK(ruleBrokenBy({row.text("witness") + ";"}) == shows);
    } else {
      CHECK(fmt::format("{:#x}", resultOf(row.text("witness"))) == shows);
    }
  }
}

}  // namespace
}  // namespace tilecert::targets::pisa
