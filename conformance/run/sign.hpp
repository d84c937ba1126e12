#pragma once

#include "conformance/run/judge.hpp"

namespace tilecert::conformance {

/// What failing cases must share to count as one failure.
struct Sign {
  Verdict verdict = Verdict::Wrong;
  /// Of a refusal: the part of its message that does not vary with the operands.
  std::string complaint{};

  bool operator==(const Sign&) const = default;
};

Sign signOf(const Judgement& judgement);

}  // namespace tilecert::conformance
