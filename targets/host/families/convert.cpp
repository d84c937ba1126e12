// tcvt. Every source passes through a double, which holds all of them well enough to round once.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "targets/host/instruction.hpp"
#include "targets/host/matrix.hpp"

namespace tilecert::targets::host {
namespace {

TypeSet destinationsOf(DType source, bool onA5) {
  using enum DType;
  const auto plusOnA5 = [&](TypeSet both, TypeSet more) { return onA5 ? both | more : both; };
  switch (source) {
    case F32: return {F32, F16, BF16, I16, I32, I64};
    case F16: return {F32, I8, UI8, I16, I32};
    case BF16: return plusOnA5({F32, I32}, {F16});
    case I8: return plusOnA5({F16}, {I16, I32});
    case UI8: return plusOnA5({F16}, {UI16});
    case I16: return plusOnA5({F32, F16}, {UI8, I32, UI32});
    case I32: return plusOnA5({F32, I16, I64}, {UI8, UI16});
    case UI32: return plusOnA5({}, {UI8, I16, UI16});
    case I64: return {F32, I32};
    default: return {};
  }
}

void checkConvert(const Call& call, Checker& checker) {
  requireVecTiles(call, checker);
  requireSameValidRegion(call, checker);
  checker.require(destinationsOf(call.src().type.dtype, checker.onA5()).has(call.dst->type.dtype),
                  "the profile does not convert between these types");
}

double roundedToWhole(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::NearestEven: return std::rint(value);
    case Rounding::NearestAway: return std::round(value);
    case Rounding::Down: return std::floor(value);
    case Rounding::Up: return std::ceil(value);
    case Rounding::TowardZero: return std::trunc(value);
    default: return std::floor(value) == value ? value : 2 * std::floor(value / 2) + 1;
  }
}

/// Bits that a double cannot hold are folded into the lowest that it can, which leaves the value on
/// the same side of every float and of every tie between two.
double widened(std::int64_t value) {
  constexpr std::int64_t kExactLimit = std::int64_t{1} << 53;
  constexpr std::int64_t kLostBits = 0x7ff;
  const bool isExact = (value > -kExactLimit && value < kExactLimit) || (value & kLostBits) == 0;
  return static_cast<double>(isExact ? value : (value & ~kLostBits) | (kLostBits + 1));
}

struct FloatFormat {
  double epsilon;
  double leastNormal;
  double largest;
};

FloatFormat formatOf(DType dtype) {
  if (dtype == DType::F16) return {0x1p-10, 0x1p-14, 0x1.ffcp15};
  if (dtype == DType::BF16) return {0x1p-7, 0x1p-126, 0x1.fep127};
  return {0x1p-23, 0x1p-126, 0x1.fffffep127};
}

bool overflowsToInfinity(Rounding rounding, bool negative) {
  return rounding == Rounding::NearestEven || rounding == Rounding::NearestAway ||
         rounding == (negative ? Rounding::Down : Rounding::Up);
}

/// The result is exact in `format`, so writing it rounds no further.
float toFloat(double value, const FloatFormat& format, const Call& call) {
  if (!std::isfinite(value)) return static_cast<float>(value);
  constexpr std::uint64_t kExponentBits = std::uint64_t{0x7ff} << 52;
  const auto binade = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & kExponentBits);
  const double spacing = std::max(binade, format.leastNormal) * format.epsilon;
  const double result = roundedToWhole(value / spacing, call.rounding) * spacing;
  if (std::fabs(result) <= format.largest) return static_cast<float>(result);
  const bool infinite =
      call.saturation != Saturation::On && overflowsToInfinity(call.rounding, value < 0);
  return static_cast<float>(
      std::copysign(infinite ? std::numeric_limits<double>::infinity() : format.largest, value));
}

/// Saturates unless told not to; otherwise writing wraps the result.
class IntegerRange {
 public:
  explicit IntegerRange(const Call& call) : saturates_(call.saturation != Saturation::Off) {
    const DType dtype = call.dst->type.dtype;
    highest_ >>= 64 - spec::bitsOf(dtype) - (isUnsigned(dtype) ? 1 : 0);
    lowest_ = isUnsigned(dtype) ? 0 : -highest_ - 1;
  }

  [[nodiscard]] std::int64_t fit(std::int64_t value) const {
    return saturates_ ? std::clamp(value, lowest_, highest_) : value;
  }

  [[nodiscard]] std::int64_t fit(double whole) const {
    if (whole >= -0x1p63 && whole < 0x1p63) return fit(static_cast<std::int64_t>(whole));
    // A float this large has only zeros in the bits that wrapping keeps.
    if (!saturates_ || std::isnan(whole)) return 0;
    return whole < 0 ? lowest_ : highest_;
  }

 private:
  bool saturates_;
  std::int64_t lowest_ = 0;
  std::int64_t highest_ = std::numeric_limits<std::int64_t>::max();
};

template <class From, class To, class Convert>
void convertEach(const Call& call, const Convert& convert) {
  const Matrix source = read(call.src().grid(), call.dst->valid);
  Matrix result = Matrix::zeros(call.dst->type.dtype, source.extent);
  std::ranges::transform(source.as<From>(), result.as<To>().begin(), convert);
  write(call.dst->grid(), result);
}

void convertToFloat(const Call& call) {
  const DType from = call.src().type.dtype;
  const FloatFormat format = formatOf(call.dst->type.dtype);
  if (from == call.dst->type.dtype) {
    // From f32 to f32, tcvt rounds to a whole number.
    convertEach<float, float>(
        call, [&](float x) { return static_cast<float>(roundedToWhole(x, call.rounding)); });
  } else if (isFloat(from)) {
    convertEach<float, float>(call, [&](float x) { return toFloat(x, format, call); });
  } else {
    convertEach<std::int64_t, float>(
        call, [&](std::int64_t x) { return toFloat(widened(x), format, call); });
  }
}

void convert(const Call& call) {
  if (isFloat(call.dst->type.dtype)) return convertToFloat(call);
  const IntegerRange range(call);
  if (isFloat(call.src().type.dtype)) {
    convertEach<float, std::int64_t>(
        call, [&](float x) { return range.fit(roundedToWhole(x, call.rounding)); });
  } else {
    convertEach<std::int64_t, std::int64_t>(call, [&](std::int64_t x) { return range.fit(x); });
  }
}

void checkDequantise(const Call& call, Checker& checker) {
  const Tile& dst = *call.dst;
  checker.require(isOuterRowMajor(call.src().type.layout) && isOuterRowMajor(dst.type.layout),
                  "the source or the destination is not row-major");
  checker.require(call.src().valid == dst.valid,
                  "the source and the destination differ in valid region");
  for (const Tile* tile : {&call.src(1), &call.src(2), &dst})
    checker.require(tile->type.dtype == DType::F32 && tile->valid.rows == dst.valid.rows,
                    "scale, offset and destination are not f32 with as many valid rows");
}

void dequantise(const Call& call) {
  const Extent extent = call.dst->valid;
  const Matrix codes = read(call.src(0).grid(), extent);
  const Matrix scales = read(call.src(1).grid(), {extent.rows, 1});
  const Matrix offsets = read(call.src(2).grid(), {extent.rows, 1});
  Matrix values = Matrix::zeros(DType::F32, extent);
  for (std::int64_t at = 0; at < extent.rows * extent.cols; ++at) {
    const std::int64_t row = at / extent.cols;
    values.as<float>()[at] =
        (static_cast<float>(codes.as<std::int64_t>()[at]) - offsets.as<float>()[row]) *
        scales.as<float>()[row];
  }
  write(call.dst->grid(), values);
}

constexpr auto kInstructions = std::to_array<Instruction>(
    {{"tdequant", {{DType::I8, DType::I16}}, checkDequantise, dequantise},
     {"tcvt", {kAnyType}, checkConvert, convert}});

}  // namespace

Family convertFamily() { return kInstructions; }

}  // namespace tilecert::targets::host
