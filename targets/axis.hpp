#pragma once

#include <array>
#include <cstdint>

#include "spec/core/operand.hpp"

namespace tilecert::targets {

/// Turns an index into an offset by reading it as digits, each with its own stride. A boxed layout
/// has two: the place inside a box, and the box.
class Axis {
 public:
  /// Every index gives 0.
  Axis() = default;
  static Axis linear(std::int64_t stride) { return Axis().then(spec::kHuge, stride); }

  /// Adds a more significant digit. The last one takes whatever is left of an index.
  Axis& then(std::int64_t extent, std::int64_t stride);

  /// Index `i` of the result is index `first + i` of this one.
  [[nodiscard]] Axis from(std::int64_t first) const;
  /// Index `i` of the result is index `step * i` of this one. Throws `Unsupported` if that cuts
  /// across its digits.
  [[nodiscard]] Axis every(std::int64_t step) const;
  /// The straight line through its first `run()` indices.
  [[nodiscard]] Axis straightened() const;

  [[nodiscard]] std::int64_t offsetOf(std::int64_t index) const {
    std::int64_t offset = base_;
    index += first_;
    std::size_t digit = 0;
    for (; digit + 1 < count_ && index >= digits_[digit].extent; ++digit) {
      offset =
          spec::plus(offset, spec::times(index % digits_[digit].extent, digits_[digit].stride));
      index /= digits_[digit].extent;
    }
    return spec::plus(offset, spec::times(index, digits_[digit].stride));
  }
  [[nodiscard]] std::int64_t origin() const { return offsetOf(0); }
  /// How many indices from `index` on lie `stride()` apart; `kHuge` if all do.
  [[nodiscard]] std::int64_t run(std::int64_t index = 0) const {
    return count_ < 2 ? spec::kHuge : period() - (first_ + index) % period();
  }
  [[nodiscard]] std::int64_t stride() const { return digits_[0].stride; }
  /// The length of every run but the first.
  [[nodiscard]] std::int64_t period() const { return digits_[0].extent; }

 private:
  struct Digit {
    std::int64_t extent = spec::kHuge;
    std::int64_t stride = 0;
  };
  std::array<Digit, spec::kViewRank> digits_{};
  std::size_t count_ = 0;
  std::int64_t first_ = 0;
  std::int64_t base_ = 0;
};

}  // namespace tilecert::targets
