#pragma once

#include <cstdint>
#include <vector>

#include "spec/core/operand.hpp"

namespace tilecert::spec {

/// Where the elements of a region lie. In every layout, element (i, j) is at
/// `rowBytes[i] + colBytes[j]` from the start of its buffer.
struct Addressing {
  std::vector<std::int64_t> rowBytes;
  std::vector<std::int64_t> colBytes;
  /// Columns come in runs of this many adjacent elements.
  std::int64_t runElements = 1;
};

/// A packed operand is addressed through `asBytes`.
Addressing addressingOf(const Tile& tile, Extent region);
Addressing addressingOf(const View& view);

/// Where one element lies: from a tile's address, or from the start of a view's buffer.
std::int64_t offsetBytesOf(const Tile& tile, Extent element);
std::int64_t offsetBytesOf(const View& view, Extent element);

/// The half-open range of bytes that a view reaches.
struct ByteRange {
  std::int64_t begin = 0;
  std::int64_t end = 0;
};
ByteRange reachOf(const View& view);

/// The bytes of a region, if they hold its elements row after row without a gap.
std::optional<ByteRange> oneRunOf(const Tile& tile, Extent region);
std::optional<ByteRange> oneRunOf(const View& view);

}  // namespace tilecert::spec
