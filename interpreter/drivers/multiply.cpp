#include "interpreter/drivers/multiply.hpp"

#include <cmath>

namespace tilecert::interpreter {
namespace {

/// A product of two elements is exact in a double, so any vector width gives the same bits.
#ifdef __x86_64__
[[gnu::target_clones("avx512f", "avx2", "default")]]
#endif
void accumulate(double* __restrict sums, const double* a, const double* b, Extent extent,
                std::int64_t depth) {
  // A strip of sums stays in registers for the whole depth.
  constexpr std::int64_t kStrip = 32;
  const std::int64_t stripCols = extent.cols - extent.cols % kStrip;
  for (std::int64_t j = 0; j < stripCols; j += kStrip) {
    for (std::int64_t i = 0; i < extent.rows; ++i) {
      std::array<double, kStrip> strip{};
      std::copy_n(sums + i * extent.cols + j, kStrip, strip.begin());
      for (std::int64_t k = 0; k < depth; ++k) {
#pragma GCC unroll 32
        for (std::int64_t n = 0; n < kStrip; ++n)
          strip[n] += a[i * depth + k] * b[k * extent.cols + j + n];
      }
      std::ranges::copy(strip, sums + i * extent.cols + j);
    }
  }
  for (std::int64_t i = 0; stripCols < extent.cols && i < extent.rows; ++i) {
    for (std::int64_t k = 0; k < depth; ++k) {
      for (std::int64_t j = stripCols; j < extent.cols; ++j)
        sums[i * extent.cols + j] += a[i * depth + k] * b[k * extent.cols + j];
    }
  }
}

/// An undefined element spoils its row of the result if it is in a, and its column if it is in b.
void spreadUndefined(const Matrix& a, const Matrix& b, Matrix& result) {
  if (a.allDefined() && b.allDefined()) return;
  std::vector<Origin> byRow(result.extent.rows);
  std::vector<Origin> byCol(result.extent.cols);
  for (std::int64_t n = 0; n < a.size(); ++n)
    byRow[n / a.extent.cols] = std::max(byRow[n / a.extent.cols], a.undefinedBy(n));
  for (std::int64_t n = 0; n < b.size(); ++n)
    byCol[n % b.extent.cols] = std::max(byCol[n % b.extent.cols], b.undefinedBy(n));
  for (std::int64_t n = 0; n < result.size(); ++n) {
    result.setUndefined(n, std::max(byRow[n / result.extent.cols], byCol[n % result.extent.cols]));
  }
}

struct Product {
  Matrix start;
  Matrix a;
  Matrix b;
  StepRounding rounding;

  [[nodiscard]] Allowance allowanceOf(std::int64_t i, std::int64_t j) const {
    std::vector<double> terms{start.number(start.index(i, j))};
    // A flushed operand takes its whole product with it.
    double flushable = 0;
    for (std::int64_t k = 0; k < a.extent.cols; ++k) {
      const double x = a.number(a.index(i, k));
      const double y = b.number(b.index(k, j));
      terms.push_back(x * y);
      if (rounding.mayFlush && (isTiny(a.dtype, x) || isTiny(b.dtype, y)))
        flushable += std::abs(x * y);
    }
    return std::isinf(flushable) ? Allowance::anything()
                                 : sumInAnyOrder(terms, rounding, 2 * flushable);
  }
};

}  // namespace

Result multiplyOnto(const Step& step, Matrix start, Matrix a, Matrix b) {
  std::vector<double> sums = start.numbers();
  accumulate(sums.data(), a.numbers().data(), b.numbers().data(), start.extent, a.extent.cols);
  Result result{start};
  result.values.setNumbers(sums);
  spreadUndefined(a, b, result.values);
  for (std::int64_t n = 0; !start.allDefined() && n < start.size(); ++n)
    result.values.setUndefined(n, start.undefinedBy(n));
  if (isFloat(start.dtype)) {
    const StepRounding rounding = step.stepRounding(start.dtype);
    result.latitude = [product = std::make_shared<const Product>(
                           Product{std::move(start), std::move(a), std::move(b), rounding})](
                          std::int64_t i, std::int64_t j) { return product->allowanceOf(i, j); };
  }
  return result;
}

}  // namespace tilecert::interpreter
