#include "targets/axis.hpp"

#include <fmt/format.h>

#include "targets/worker/backend.hpp"

namespace tilecert::targets {

Axis& Axis::then(std::int64_t extent, std::int64_t stride) {
  if (extent <= 1) return *this;
  if (count_ > 0) {
    Digit& last = digits_[count_ - 1];
    if (spec::times(last.extent, last.stride) == stride) {
      last.extent = spec::times(last.extent, extent);
      return *this;
    }
  }
  digits_.at(count_++) = {extent, stride};
  return *this;
}

Axis Axis::from(std::int64_t first) const {
  Axis moved = *this;
  moved.first_ += first;
  return moved;
}

Axis Axis::every(std::int64_t step) const {
  if (count_ > 1 && period() % step != 0)
    throw Unsupported(fmt::format("a step of {} does not divide a box of {}", step, period()));
  Axis sparse;
  sparse.base_ = base_ + first_ % step * stride();
  sparse.first_ = first_ / step;
  sparse.then(count_ > 1 ? period() / step : spec::kHuge, stride() * step);
  for (std::size_t digit = 1; digit < count_; ++digit)
    sparse.then(digits_[digit].extent, digits_[digit].stride);
  return sparse;
}

Axis Axis::straightened() const {
  Axis line = linear(stride());
  line.base_ = origin();
  return line;
}

}  // namespace tilecert::targets
