#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "targets/pisa/formulas.hpp"

namespace tilecert::targets::pisa {
namespace {

using In = const Sources&;
__extension__ using Long = __int128;

std::int64_t signedA(In x) { return signExtended(x.a, x.how.type.bits); }
std::int64_t signedB(In x) { return signExtended(x.b, x.how.type.bits); }

Word magnitudeOf(std::int64_t value) {
  return value < 0 ? 0 - static_cast<Word>(value) : static_cast<Word>(value);
}

Word clampedIfAsked(In x, Long exact) {
  const Long highest = maskOf(x.how.type.bits - 1);
  return static_cast<Word>(x.how.saturates ? std::clamp(exact, -highest - 1, highest) : exact);
}

Word signedProduct(In x) { return static_cast<Word>(signedA(x)) * static_cast<Word>(signedB(x)); }

template <class Number>
Number divisor(Number value) {
  if (value == 0) throw Undefined("pisa.divide", "expected a divisor other than 0");
  return value;
}

template <bool kFirstIsSigned, bool kSecondIsSigned>
Word dotOfBytes(In x) {
  const auto byteOf = [](Word word, bool isSigned) {
    return isSigned ? signExtended(word, 8) : static_cast<std::int64_t>(word & 0xff);
  };
  std::int64_t sum = signedA(x);
  for (int shift = 0; shift < 32; shift += 8)
    sum += byteOf(x.b >> shift, kFirstIsSigned) * byteOf(x.c >> shift, kSecondIsSigned);
  return clampedIfAsked(x, sum);
}

/// The upper lane of a packed shift has its count in the upper half.
Word shiftCount(In x) { return x.b >> (16 * x.how.immediate) & 63; }

int fieldWidth(Word width, Word offset) {
  return static_cast<int>(std::min(width & 63, 32 - (offset & 31)));
}

Word unsignedField(In x) { return x.a >> (x.c & 31) & maskOf(fieldWidth(x.b, x.c)); }

Word signedField(In x) {
  const int width = fieldWidth(x.b, x.c);
  return width == 0 ? 0 : signExtended(unsignedField(x), width);
}

Word insertedField(In x) {
  const Word mask = maskOf(fieldWidth(x.c, x.d)) << (x.d & 31);
  return (x.a & ~mask) | (x.b << (x.d & 31) & mask);
}

Word byTruthTable(In x) {
  Word result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    const auto literal = [&](unsigned bit, Word source) {
      return (row & bit) != 0 ? source : ~source;
    };
    if ((x.how.immediate >> row & 1) != 0)
      result |= literal(1, x.a) & literal(2, x.b) & literal(4, x.c);
  }
  return result;
}

Word reversedBits(In x) {
  Word result = 0;
  for (int bit = 0; bit < 32; ++bit) result |= (x.a >> bit & 1) << (31 - bit);
  return result;
}

Word leadingZeros(In x) { return x.a == 0 ? ~Word{0} : x.how.type.bits - std::bit_width(x.a); }
Word trailingZeros(In x) { return x.a == 0 ? ~Word{0} : std::countr_zero(x.a); }
Word swappedIfEqual(In x) { return x.a == x.b ? x.c : x.a; }
Word incrementedWrapping(In x) { return x.a >= x.b ? 0 : x.a + 1; }
Word decrementedWrapping(In x) { return x.a == 0 || x.a > x.b ? x.b : x.a - 1; }
Word selected(In x) { return x.c != 0 ? x.a : x.b; }
Word isInSpace(In x) { return x.a != 0 && spaceOfGeneric(x.a) == x.how.space ? ~Word{0} : 0; }

Word toGeneric(In x) {
  if (addressBitsOf(x.how.space) == 64) return x.a;
  return x.a == maskOf(32) ? 0 : genericTagOf(x.how.space) | x.a;
}

Word fromGeneric(In x) {
  if (x.a == 0) return addressBitsOf(x.how.space) == 64 ? 0 : maskOf(32);
  if (spaceOfGeneric(x.a) == x.how.space) return x.a;
  throw Undefined("pisa.space", fmt::format("expected a {} address, found a {} one",
                                            nameOf(x.how.space), nameOf(spaceOfGeneric(x.a))));
}

}  // namespace

Formulas integerFormulas() {
  return {
      {"mov", [](In x) { return x.a; }},
      {"sext", [](In x) -> Word { return signedA(x); }},
      {"iadd", [](In x) { return x.a + x.b; }},
      {"iadd.dsat", [](In x) { return clampedIfAsked(x, Long{signedA(x)} + signedB(x)); }},
      {"isub", [](In x) { return x.a - x.b; }},
      {"isub.dsat", [](In x) { return clampedIfAsked(x, Long{signedA(x)} - signedB(x)); }},
      {"ineg", [](In x) { return 0 - x.a; }},
      {"iabs", [](In x) { return magnitudeOf(signedA(x)); }},
      {"smul", signedProduct},
      {"umul", [](In x) { return x.a * x.b; }},
      {"smad", [](In x) { return signedProduct(x) + x.c; }},
      {"umad", [](In x) { return x.a * x.b + x.c; }},
      {"sdiv", [](In x) { return static_cast<Word>(Long{signedA(x)} / divisor(signedB(x))); }},
      {"sdiv.rem", [](In x) { return static_cast<Word>(Long{signedA(x)} % divisor(signedB(x))); }},
      {"udiv", [](In x) { return x.a / divisor(x.b); }},
      {"udiv.rem", [](In x) { return x.a % divisor(x.b); }},
      {"smin", [](In x) -> Word { return std::min(signedA(x), signedB(x)); }},
      {"smax", [](In x) -> Word { return std::max(signedA(x), signedB(x)); }},
      {"umin", [](In x) { return std::min(x.a, x.b); }},
      {"umax", [](In x) { return std::max(x.a, x.b); }},
      {"uaddc", [](In x) { return x.a + x.b + x.c; }},
      {"carry", [](In x) { return (x.a + x.b + x.c) >> 32; }},
      {"dp4a.ss", dotOfBytes<true, true>},
      {"dp4a.su", dotOfBytes<true, false>},
      {"dp4a.us", dotOfBytes<false, true>},
      {"dp4a.uu", dotOfBytes<false, false>},

      {"and", [](In x) { return x.a & x.b; }},
      {"or", [](In x) { return x.a | x.b; }},
      {"xor", [](In x) { return x.a ^ x.b; }},
      {"not", [](In x) { return ~x.a; }},
      {"shl", [](In x) { return x.a << shiftCount(x); }},
      {"shr", [](In x) { return x.a >> shiftCount(x); }},
      {"asr", [](In x) -> Word { return signedA(x) >> shiftCount(x); }},
      {"shf.l", [](In x) { return (x.a << 32 | x.b) << (x.c & 31) >> 32; }},
      {"shf.r", [](In x) { return (x.a << 32 | x.b) >> (x.c & 31); }},
      {"bfi", insertedField},
      {"ubfe", unsignedField},
      {"sbfe", signedField},
      {"bfn", byTruthTable},
      {"bfrev", reversedBits},
      {"cbit", [](In x) -> Word { return std::popcount(x.a); }},
      {"fbh", leadingZeros},
      {"fbl", trailingZeros},

      {"scmp", [](In x) { return compared(x.how, signedA(x), signedB(x)); }},
      {"ucmp", [](In x) { return compared(x.how, x.a, x.b); }},
      {"sel", selected},
      {"addrcast.to-generic", toGeneric},
      {"addrcast", fromGeneric},
      {"isaddr", isInSpace},

      // In an atomic, `a` is what memory held.
      {"iatom.xchg", [](In x) { return x.b; }},
      {"iatom.cas", swappedIfEqual},
      {"iatom.inc", [](In x) { return x.a + 1; }},
      {"iatom.dec", [](In x) { return x.a - 1; }},
      {"iatom.incwrap", incrementedWrapping},
      {"iatom.decwrap", decrementedWrapping},
      {"ired.absmax",
       [](In x) { return std::max(magnitudeOf(signedA(x)), magnitudeOf(signedB(x))); }},
  };
}

}  // namespace tilecert::targets::pisa
