#include "targets/pisa/library.hpp"

#include <fmt/format.h>

namespace tilecert::targets::pisa {
namespace {

constexpr std::string_view kLibrary = R"(
// 2^k e^r, where r = x - k ln 2.
.export .function .64b @exp(.reg .64b %x) {{
  .reg .64b %k, %r, %sum;
  fmin.nanp.df %x, %x, 200.0;
  fmax.nanp.df %x, %x, -200.0;
  fmul.re.df %k, %x, 1.4426950408889634;
  frnd.re.df %k, %k;
  fmad.re.df %r, %k, -0.6931471805599453, %x;
  mov.64b %sum, 0;
{}  f2i.s64.df.rz %k, %k;
  iadd.64b %k, %k, 1023;
  shl.64b %k, %k, 52;
  fmul.re.df %sum, %sum, %k;
  return %sum;
}}

// k ln 2 + 2 artanh((m - 1) / (m + 1)), where x = 2^k m and m is near 1.
.export .function .64b @log(.reg .64b %x) {{
  .reg .64b %k, %m, %s, %r, %sum;
  .pred %p;
  fcmp.eq.df %p, %x, 0.0;
  return.cond %p, 0xfff0000000000000;
  fcmp.lt.df %p, %x, 0.0;
  return.cond %p, 0x7ff8000000000000;
  ucmp.ge.64b %p, %x, 0x7ff0000000000000;
  return.cond %p, %x;
  isub.64b %k, %x, 0x3fe6a09e667f3bcd;
  asr.64b %k, %k, 52;
  shl.64b %m, %k, 52;
  isub.64b %m, %x, %m;
  fsub.re.df %s, %m, 1.0;
  fadd.re.df %m, %m, 1.0;
  fdiv.re.df %s, %s, %m;
  fmul.re.df %r, %s, %s;
  mov.64b %sum, 0;
{}  fmul.re.df %sum, %sum, %s;
  i2f.df.s64.re %k, %k;
  fmad.re.df %sum, %k, 0.6931471805599453, %sum;
  return %sum;
}}

// With the special cases of C's pow.
.export .function .64b @pow(.reg .64b %x, .reg .64b %y) {{
  .reg .64b %size, %power, %half, %whole;
  .pred %p;
  fcmp.eq.df %p, %y, 0.0;
  return.cond %p, 0x3ff0000000000000;
  fabs.df %size, %x;
  call %power, @log(%size);
  fcmp.eq.df %p, %size, 1.0;
  goto.cond %p, raise;
  fmul.re.df %power, %power, %y;
raise:
  call %power, @exp(%power);
  scmp.ge.64b %p, %x, 0;
  return.cond %p, %power;
  frnd.rz.df %whole, %y;
  fcmp.eq.df %p, %whole, %y;
  goto.cond %p, whole;
  fcmp.eq.df %p, %size, 0.0;
  return.cond %p, %power;
  fcmp.eq.df %p, %size, 0x7ff0000000000000;
  return.cond %p, %power;
  return 0x7ff8000000000000;
whole:
  fmul.re.df %half, %y, 0.5;
  frnd.rz.df %whole, %half;
  fcmp.eq.df %p, %whole, %half;
  return.cond %p, %power;
  fneg.df %power, %power;
  return %power;
}}

// Long division, with few enough bits in each quotient that every step is exact.
.export .function .64b @fmod(.reg .64b %x, .reg .64b %y) {{
  .reg .64b %rest, %step, %count;
  .pred %p;
  fabs.df %rest, %x;
  fabs.df %y, %y;
  fcmp.lt.df %p, %rest, 0x7ff0000000000000;
  return.cond !%p, 0x7ff8000000000000;
  fcmp.gt.df %p, %y, 0.0;
  return.cond !%p, 0x7ff8000000000000;
reduce:
  fcmp.lt.df %p, %rest, %y;
  goto.cond %p, done;
  isub.64b %step, %rest, %y;
  shr.64b %step, %step, 52;
  isub.64b %step, %step, 24;
  smax.64b %step, %step, 0;
  shl.64b %step, %step, 52;
  iadd.64b %step, %step, %y;
  fdiv.re.df %count, %rest, %step;
  frnd.rz.df %count, %count;
  fmul.re.df %count, %count, %step;
  fsub.re.df %rest, %rest, %count;
  goto reduce;
done:
  and.64b %x, %x, 0x8000000000000000;
  or.64b %rest, %rest, %x;
  return %rest;
}}
)";

/// Horner's rule in `%r`.
template <class Coefficient>
std::string seriesText(int degree, const Coefficient& coefficient) {
  std::string text;
  for (int power = degree; power >= 0; --power)
    text += fmt::format("  fmad.re.df %sum, %sum, %r, {:.17e};\n", coefficient(power));
  return text;
}

double reciprocalFactorial(int number) {
  return number < 2 ? 1 : reciprocalFactorial(number - 1) / number;
}

}  // namespace

std::string libraryText() {
  return fmt::format(fmt::runtime(kLibrary), seriesText(11, reciprocalFactorial),
                     seriesText(8, [](int power) { return 2.0 / (2 * power + 1); }));
}

std::string_view libraryImports() {
  return ".import .function .64b @exp(.reg .64b);\n"
         ".import .function .64b @log(.reg .64b);\n"
         ".import .function .64b @pow(.reg .64b, .reg .64b);\n"
         ".import .function .64b @fmod(.reg .64b, .reg .64b);\n";
}

}  // namespace tilecert::targets::pisa
