#include "interpreter/numbers/choices.hpp"

#include <cmath>

namespace tilecert::interpreter {

bool Choices::choose() {
  if (position_ == path_.size()) path_.push_back(false);
  return path_[position_++];
}

bool Choices::nextPath() {
  while (!path_.empty() && path_.back()) path_.pop_back();
  if (path_.empty()) return false;
  path_.back() = true;
  position_ = 0;
  notes = {};
  return true;
}

double Choices::take(double value, DType type) {
  if (std::isnan(value)) return value;
  if (mayFlush_ && isTiny(type, value) && choose()) {
    notes.eitherZero = true;
    return std::copysign(0.0, value);
  }
  for (const DType stage : {DType::F32, resultType_}) {
    if (const double rounded = roundTo(stage, value); rounded != value && choose()) return rounded;
  }
  return value;
}

}  // namespace tilecert::interpreter
