#pragma once

#include <array>
#include <span>
#include <utility>

#include "interpreter/machine/matrix.hpp"
#include "interpreter/numbers/integer.hpp"
#include "interpreter/numbers/real.hpp"

namespace tilecert::interpreter {

template <class Item>
using PerSource = std::array<Item, 3>;

/// A formula of up to three elements, compiled for each kind of number that it is defined on. This
/// is the only template between a formula and the drivers.
struct Kernel {
  void (*onReals)(const PerSource<const double*>& sources, std::span<double> results) = nullptr;
  Open (*onOpen)(const PerSource<Open>& sources) = nullptr;
  Integer (*onIntegers)(const PerSource<Integer>& sources) = nullptr;
};

/// A generic formula is asked only about its number of parameters here, never about its body.
template <class Formula, class Number>
constexpr auto applyFormula(const PerSource<Number>& x) {
  if constexpr (std::invocable<Formula, Number>) {
    return Formula{}(x[0]);
  } else if constexpr (std::invocable<Formula, Number, Number>) {
    return Formula{}(x[0], x[1]);
  } else {
    return Formula{}(x[0], x[1], x[2]);
  }
}

template <class Formula>
constexpr Kernel onFloats(Formula /*formula*/) {
  return {.onReals =
              [](const PerSource<const double*>& sources, std::span<double> results) {
                const auto [a, b, c] = sources;
                for (std::size_t n = 0; n < results.size(); ++n)
                  results[n] = applyFormula<Formula, double>({a[n], b[n], c[n]});
              },
          .onOpen = applyFormula<Formula, Open>};
}

template <class Formula>
constexpr Kernel onIntegers(Formula /*formula*/) {
  return {.onIntegers = applyFormula<Formula, Integer>};
}

template <class Formula>
constexpr Kernel onNumbers(Formula formula) {
  Kernel kernel = onFloats(formula);
  kernel.onIntegers = applyFormula<Formula, Integer>;
  return kernel;
}

}  // namespace tilecert::interpreter
