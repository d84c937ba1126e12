#include "spec/program/arithmetic.hpp"

#include <algorithm>
#include <cmath>

namespace tilecert::spec {
namespace {

using Result = std::optional<Scalar>;
using In = const Scalar&;

/// The two readings of a signless integer, wide enough that no operation on them overflows.
__int128_t s(In a) { return a.dtype == DType::I1 ? -a.integer : a.integer; }
__uint128_t u(In a) {
  return static_cast<std::uint64_t>(a.integer) & (~std::uint64_t{0} >> (64 - bitsOf(a.dtype)));
}

template <class Wide>
Result integer(Wide value) {
  return Scalar{.known = true, .integer = static_cast<std::int64_t>(value)};
}
Result real(double value) { return Scalar{.known = true, .real = value}; }

bool isShiftCount(In b) { return u(b) < static_cast<unsigned>(bitsOf(b.dtype)); }
__int128_t floorDivide(__int128_t a, __int128_t b) {
  return (a / b) - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

/// Bits that a double cannot hold leave a sticky one, so that rounding to the type happens once.
double nearlyExact(__int128_t value) {
  constexpr int kDropped = 0x7ff;
  const bool fits = value > -(__int128_t{1} << 53) && value < (__int128_t{1} << 53);
  return static_cast<double>(
      fits || (value & kDropped) == 0 ? value : (value & ~kDropped) | (kDropped + 1));
}

constexpr Arithmetic onIntegers(std::string_view name, Result (*compute)(In, In)) {
  return {name, ArithmeticShape::Binary, false, false, compute};
}
constexpr Arithmetic onFloats(std::string_view name, Result (*compute)(In, In)) {
  return {name, ArithmeticShape::Binary, true, true, compute};
}

constexpr std::array kOperations{
    onIntegers("addi", [](In a, In b) { return integer(s(a) + s(b)); }),
    onIntegers("subi", [](In a, In b) { return integer(s(a) - s(b)); }),
    onIntegers("muli", [](In a, In b) { return integer(s(a) * s(b)); }),
    onIntegers("divsi", [](In a, In b) { return s(b) == 0 ? Result() : integer(s(a) / s(b)); }),
    onIntegers("divui", [](In a, In b) { return s(b) == 0 ? Result() : integer(u(a) / u(b)); }),
    onIntegers("remsi", [](In a, In b) { return s(b) == 0 ? Result() : integer(s(a) % s(b)); }),
    onIntegers("remui", [](In a, In b) { return s(b) == 0 ? Result() : integer(u(a) % u(b)); }),
    onIntegers("floordivsi",
               [](In a, In b) { return s(b) == 0 ? Result() : integer(floorDivide(s(a), s(b))); }),
    onIntegers(
        "ceildivsi",
        [](In a, In b) { return s(b) == 0 ? Result() : integer(-floorDivide(-s(a), s(b))); }),
    onIntegers("ceildivui",
               [](In a, In b) { return s(b) == 0 ? Result() : integer((u(a) + u(b) - 1) / u(b)); }),
    onIntegers("minsi", [](In a, In b) { return integer(std::min(s(a), s(b))); }),
    onIntegers("maxsi", [](In a, In b) { return integer(std::max(s(a), s(b))); }),
    onIntegers("minui", [](In a, In b) { return integer(std::min(u(a), u(b))); }),
    onIntegers("maxui", [](In a, In b) { return integer(std::max(u(a), u(b))); }),
    onIntegers("andi", [](In a, In b) { return integer(u(a) & u(b)); }),
    onIntegers("ori", [](In a, In b) { return integer(u(a) | u(b)); }),
    onIntegers("xori", [](In a, In b) { return integer(u(a) ^ u(b)); }),
    onIntegers("shli",
               [](In a, In b) { return isShiftCount(b) ? integer(u(a) << u(b)) : Result(); }),
    onIntegers("shrsi",
               [](In a, In b) { return isShiftCount(b) ? integer(s(a) >> u(b)) : Result(); }),
    onIntegers("shrui",
               [](In a, In b) { return isShiftCount(b) ? integer(u(a) >> u(b)) : Result(); }),
    onFloats("addf", [](In a, In b) { return real(a.real + b.real); }),
    onFloats("subf", [](In a, In b) { return real(a.real - b.real); }),
    onFloats("mulf", [](In a, In b) { return real(a.real * b.real); }),
    onFloats("divf", [](In a, In b) { return real(a.real / b.real); }),
    Arithmetic{"negf", ArithmeticShape::Unary, true, true, [](In a, In) { return real(-a.real); }},
    Arithmetic{"cmpi", ArithmeticShape::Compare, false, false, nullptr},
    Arithmetic{"cmpf", ArithmeticShape::Compare, true, false, nullptr},
    Arithmetic{"select", ArithmeticShape::Select, false, false, nullptr},
    Arithmetic{"index_cast", ArithmeticShape::Cast, false, false,
               [](In a, In) { return integer(s(a)); }},
    Arithmetic{"index_castui", ArithmeticShape::Cast, false, false,
               [](In a, In) { return integer(u(a)); }},
    Arithmetic{"extsi", ArithmeticShape::Cast, false, false,
               [](In a, In) { return integer(s(a)); }},
    Arithmetic{"extui", ArithmeticShape::Cast, false, false,
               [](In a, In) { return integer(u(a)); }},
    Arithmetic{"trunci", ArithmeticShape::Cast, false, false,
               [](In a, In) { return integer(s(a)); }},
    Arithmetic{"extf", ArithmeticShape::Cast, true, true, [](In a, In) { return real(a.real); }},
    Arithmetic{"truncf", ArithmeticShape::Cast, true, true, [](In a, In) { return real(a.real); }},
    Arithmetic{"sitofp", ArithmeticShape::Cast, false, true,
               [](In a, In) { return real(nearlyExact(s(a))); }},
    Arithmetic{"fptosi", ArithmeticShape::Cast, true, false,
               [](In a, In) { return std::abs(a.real) < 0x1p63 ? integer(a.real) : Result(); }},
};

template <class Number>
std::optional<bool> compare(std::string_view relation, Number a, Number b) {
  if (relation == "eq") return a == b;
  if (relation == "ne") return a != b;
  if (relation == "lt") return a < b;
  if (relation == "le") return a <= b;
  if (relation == "gt") return a > b;
  if (relation == "ge") return a >= b;
  return std::nullopt;
}

}  // namespace

const Arithmetic* findArithmetic(std::string_view name) {
  const auto* const found = std::ranges::find(kOperations, name, &Arithmetic::name);
  return found == kOperations.end() ? nullptr : &*found;
}

std::optional<bool> compareScalars(std::string_view predicate, const Scalar& a, const Scalar& b) {
  if (predicate.empty()) return std::nullopt;
  const std::string_view relation = predicate.substr(1);
  if (!isFloat(a.dtype)) {
    if (predicate == "eq" || predicate == "ne") return compare(predicate, u(a), u(b));
    if (predicate[0] == 's') return compare(relation, s(a), s(b));
    return predicate[0] == 'u' ? compare(relation, u(a), u(b)) : std::nullopt;
  }
  const bool unordered = std::isunordered(a.real, b.real);
  if (predicate == "ord" || predicate == "uno") return unordered == (predicate == "uno");
  const std::optional<bool> ordered = compare(relation, a.real, b.real);
  if (!ordered || (predicate[0] != 'o' && predicate[0] != 'u')) return std::nullopt;
  return unordered ? predicate[0] == 'u' : *ordered;
}

}  // namespace tilecert::spec
