#pragma once

#include <optional>
#include <span>
#include <variant>

#include "targets/host/grid.hpp"

/// What a program's values hold during a run.
namespace tilecert::targets::host {

using spec::kBlockBytes;
using spec::Layout;
using spec::Location;
using spec::Scalar;

using Buffer = std::span<std::uint8_t>;

struct Tile {
  spec::TileType type{};
  Extent valid{};
  std::uint8_t* bytes = nullptr;

  [[nodiscard]] std::int64_t rows() const { return type.capacity.rows; }
  [[nodiscard]] std::int64_t cols() const { return type.capacity.cols; }
  [[nodiscard]] std::int64_t elementBytes() const { return bytesOf(type.dtype); }
  [[nodiscard]] std::int64_t rowBytes() const { return spec::times(cols(), elementBytes()); }
  [[nodiscard]] std::int64_t sizeBytes() const { return spec::times(rows(), rowBytes()); }
  [[nodiscard]] bool isIn(Location location) const { return type.location == location; }
  [[nodiscard]] bool isEmpty() const { return valid.rows == 0 || valid.cols == 0; }
  [[nodiscard]] bool overlaps(const Tile& other) const;
  /// The extent of one box of a boxed tile.
  [[nodiscard]] Extent box() const;
  /// All of its elements, valid or not.
  [[nodiscard]] Grid grid() const;
};

struct View {
  Buffer buffer{};
  DType dtype = DType::F32;
  std::optional<Layout> namedLayout{};
  spec::Dimensions shape{1, 1, 1, 1, 1};
  spec::Dimensions strideElements{};
  std::int64_t offsetElements = 0;

  /// The layout that the program names, or else the one that the strides or the tile suggest.
  [[nodiscard]] Layout layoutBeside(const Tile& tile) const;
  /// The matrix that the five dimensions stand for.
  [[nodiscard]] Extent extent(Layout layout) const;
  /// Throws `Refusal` if an element lies outside the buffer.
  [[nodiscard]] Grid grid(Layout layout) const;
};

using Value = std::variant<Scalar, Buffer, View, Tile>;

}  // namespace tilecert::targets::host
