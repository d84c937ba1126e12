#pragma once

#include <cstdint>

namespace pto {

inline constexpr int DYNAMIC = -1;

enum class TileType : std::uint8_t {
  Vec,
  Mat,
  Left,
  Right,
  Acc,
  Bias,
  Scaling,
  ScaleLeft,
  ScaleRight
};
enum class BLayout : std::uint8_t { RowMajor, ColMajor };
enum class SLayout : std::uint8_t { NoneBox, RowMajor, ColMajor };
enum class PadValue : std::uint8_t { Null, Zero, Max, Min };
enum class CompactMode : std::uint8_t { Null, Normal, RowPlusOne, RowAlignedPadding };
enum class Layout : std::uint8_t {
  ND,
  DN,
  NZ,
  SCALE,
  MX_A_ND,
  MX_A_DN,
  MX_A_ZZ,
  MX_B_ND,
  MX_B_DN,
  MX_B_NN
};

// Each of these lists its values in the order of its row in spec/tables/modes.csv.
enum class RoundMode : std::uint8_t {
  CAST_NONE,
  CAST_RINT,
  CAST_ROUND,
  CAST_FLOOR,
  CAST_CEIL,
  CAST_TRUNC,
  CAST_ODD
};
enum class SaturationMode : std::uint8_t { ON, OFF };
enum class CmpMode : std::uint8_t { EQ, NE, LT, LE, GT, GE };
enum class AtomicType : std::uint8_t { AtomicNone, AtomicAdd };
enum class ReluPreMode : std::uint8_t { NoRelu, NormalRelu };
enum class DivAlgorithm : std::uint8_t { DEFAULT, HIGH_PRECISION };
enum class ExpAlgorithm : std::uint8_t { DEFAULT, HIGH_PRECISION };
enum class FmodAlgorithm : std::uint8_t { DEFAULT, HIGH_PRECISION };
enum class FmodSAlgorithm : std::uint8_t { DEFAULT, HIGH_PRECISION };
enum class LogAlgorithm : std::uint8_t { DEFAULT, HIGH_PRECISION };
enum class PowAlgorithm : std::uint8_t { DEFAULT, HIGH_PRECISION };
enum class RecipAlgorithm : std::uint8_t { DEFAULT, HIGH_PRECISION };
enum class RemAlgorithm : std::uint8_t { DEFAULT, HIGH_PRECISION };
enum class RemSAlgorithm : std::uint8_t { DEFAULT, HIGH_PRECISION };
enum class RsqrtAlgorithm : std::uint8_t { DEFAULT, HIGH_PRECISION };
enum class SqrtAlgorithm : std::uint8_t { DEFAULT, HIGH_PRECISION };

enum class TFillPadMode : std::uint8_t { Normal, InPlace, Expand };

// Phases only order a matmul against the store of its result.
enum class AccPhase : std::uint8_t { Unspecified, Partial, Final };
enum class STPhase : std::uint8_t { Unspecified, Partial, Final };

}  // namespace pto
