#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <variant>

#include "spec/core/dtype.hpp"
#include "spec/core/known.hpp"

/// What instructions work on. Any extent or address may be `kUnknown` before a run.
namespace tilecert::spec {

inline constexpr std::int64_t kBlockBytes = 32;

enum class Location : std::uint8_t { Vec, Mat, Left, Right, Acc, Bias, Scaling };
inline constexpr auto kLocationNames =
    std::to_array<std::string_view>({"vec", "mat", "left", "right", "acc", "bias", "scaling"});
constexpr Words namesOf(Location /*tag*/) { return kLocationNames; }

/// ND is row-major and DN column-major. The rest are boxed: the first letter orders the boxes and
/// the second the elements inside one, Z by rows and N by columns.
enum class Layout : std::uint8_t { ND, DN, NZ, ZN, ZZ, NN };
inline constexpr auto kLayoutNames =
    std::to_array<std::string_view>({"nd", "dn", "nz", "zn", "zz", "nn"});
constexpr Words namesOf(Layout /*tag*/) { return kLayoutNames; }

constexpr bool isBoxed(Layout layout) { return layout >= Layout::NZ; }
constexpr bool isOuterRowMajor(Layout layout) {
  return layout == Layout::ND || layout == Layout::ZN || layout == Layout::ZZ;
}
constexpr bool isInnerRowMajor(Layout layout) {
  return layout == Layout::NZ || layout == Layout::ZZ;
}

enum class Pad : std::uint8_t { Null, Zero, Max, Min };
inline constexpr auto kPadNames = std::to_array<std::string_view>({"null", "zero", "max", "min"});
constexpr Words namesOf(Pad /*tag*/) { return kPadNames; }

struct Extent {
  std::int64_t rows = 1;
  std::int64_t cols = 1;
  bool operator==(const Extent&) const = default;
};

struct TileType {
  Location location = Location::Vec;
  DType dtype = DType::F32;
  Extent capacity{};
  /// `kUnknown` where the type says `?`.
  Extent valid{};
  Layout layout = Layout::ND;
  std::int64_t fractalBytes = 512;
  Pad pad = Pad::Null;

  bool operator==(const TileType&) const = default;
  [[nodiscard]] std::int64_t sizeBytes() const {
    return capacity.rows * capacity.cols * bytesOf(dtype);
  }
  /// The extent of one box; 1 by 1 for an unboxed tile.
  [[nodiscard]] Extent box() const;
};

/// Stands for the bytes of a tile that the compiler places: no other allocation shares them.
struct OwnBuffer {
  std::optional<std::size_t> slot;
};

struct Tile {
  TileType type{};
  Extent valid{};
  std::int64_t addressBytes = 0;
  /// Null for a tile placed by address in its location's buffer.
  std::shared_ptr<OwnBuffer> ownBuffer{};
};

inline constexpr std::size_t kViewRank = 5;
using Dimensions = std::array<std::int64_t, kViewRank>;

/// A strided window onto a buffer of global memory. A view of lower rank has leading extents of 1.
struct View {
  DType dtype = DType::F32;
  /// Empty where the strides fit both ND and DN, or are unknown.
  std::optional<Layout> layout{};
  Dimensions shape{1, 1, 1, 1, 1};
  Dimensions strideElements{};
  std::size_t buffer = 0;
  std::int64_t offsetElements = 0;
  /// How far a window reaches past the view that it was cut from.
  std::int64_t overhang = 0;

  /// The rows and columns of the matrix that the five dimensions stand for.
  [[nodiscard]] Extent extent() const;
};

/// The layout that a view's strides imply when the program names none.
std::optional<Layout> inferLayout(const View& view);

struct Scalar {
  DType dtype = DType::Index;
  bool known = false;
  std::int64_t integer = 0;
  double real = 0;
};

using Operand = std::variant<Tile, View, Scalar>;

DType dtypeOf(const Operand& operand);

/// `Exact` means that element (i, j) of one tile is element (i, j) of the other.
enum class Overlap : std::uint8_t { None, Exact, Partial };
inline constexpr auto kOverlapNames = std::to_array<std::string_view>({"none", "exact", "partial"});
constexpr Words namesOf(Overlap /*tag*/) { return kOverlapNames; }

std::optional<Overlap> overlapOf(const Tile& a, const Tile& b);

}  // namespace tilecert::spec
