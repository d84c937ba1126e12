#include "targets/host/operands.hpp"

#include <algorithm>
#include <functional>

#include "targets/worker/backend.hpp"

namespace tilecert::targets::host {
namespace {

using spec::plus;
using spec::times;

/// Whether a dimension of a view counts rows; the others count columns.
bool countsRows(Layout layout, std::size_t dimension) {
  if (layout == Layout::ND) return dimension != 4;
  return dimension == 3 || (layout == Layout::NZ && dimension == 2);
}

bool liesInsideBuffer(const View& view) {
  std::int64_t lowest = view.offsetElements;
  std::int64_t highest = view.offsetElements;
  for (std::size_t dimension = 0; dimension < spec::kViewRank; ++dimension) {
    const std::int64_t reach = times(view.shape[dimension] - 1, view.strideElements[dimension]);
    std::int64_t& end = reach < 0 ? lowest : highest;
    end = plus(end, reach);
  }
  return lowest >= 0 && highest < std::ssize(view.buffer) / bytesOf(view.dtype);
}

}  // namespace

bool Tile::overlaps(const Tile& other) const {
  const std::less<> before;
  return before(bytes, other.bytes + other.sizeBytes()) && before(other.bytes, bytes + sizeBytes());
}

Extent Tile::box() const {
  if (type.fractalBytes == 1024) return {16, 16};
  const std::int64_t lineElements = type.fractalBytes == 32 ? 2 : kBlockBytes / elementBytes();
  return isInnerRowMajor(type.layout) ? Extent{16, lineElements} : Extent{lineElements, 16};
}

Grid Tile::grid() const {
  if (type.layout == Layout::ND) return Grid::rowMajor(bytes, type.dtype, type.capacity);
  if (type.layout == Layout::DN)
    return Grid::rowMajor(bytes, type.dtype, {cols(), rows()}).transposed();
  Extent inner = box();
  // Rows that do not fill their boxes make one band, which keeps them inside the tile's bytes.
  if (rows() % inner.rows != 0) inner.rows = rows();
  const Extent boxes{rows() / inner.rows, cols() / inner.cols};
  const std::int64_t boxBytes = inner.rows * inner.cols * elementBytes();
  Grid grid = isInnerRowMajor(type.layout)
                  ? Grid::rowMajor(bytes, type.dtype, inner)
                  : Grid::rowMajor(bytes, type.dtype, {inner.cols, inner.rows}).transposed();
  const bool boxesByRows = isOuterRowMajor(type.layout);
  grid.rows.nest(boxes.rows, boxesByRows ? boxes.cols * boxBytes : boxBytes);
  grid.cols.nest(boxes.cols, boxesByRows ? boxBytes : boxes.rows * boxBytes);
  return grid;
}

Layout View::layoutBeside(const Tile& tile) const {
  if (namedLayout) return *namedLayout;
  const bool fitsRowMajor = strideElements[4] == 1 || shape[4] == 1;
  const bool fitsColumnMajor = strideElements[3] == 1 || shape[3] == 1;
  if (fitsRowMajor != fitsColumnMajor) return fitsRowMajor ? Layout::ND : Layout::DN;
  return tile.type.layout == Layout::DN || tile.type.layout == Layout::ZN ? Layout::DN : Layout::ND;
}

Extent View::extent(Layout layout) const {
  Extent extent;
  for (std::size_t dimension = 0; dimension < spec::kViewRank; ++dimension) {
    std::int64_t& length = countsRows(layout, dimension) ? extent.rows : extent.cols;
    length = times(length, shape[dimension]);
  }
  return extent;
}

Grid View::grid(Layout layout) const {
  if (std::ranges::count(shape, 0) > 0) return Grid::rowMajor(nullptr, dtype, {0, 0});
  if (!liesInsideBuffer(*this)) throw Refusal("the view reaches outside its buffer");
  Grid grid{buffer.data() + offsetElements * bytesOf(dtype), dtype};
  for (std::size_t dimension = spec::kViewRank; dimension-- > 0;) {
    Axis& axis = countsRows(layout, dimension) ? grid.rows : grid.cols;
    axis.nest(shape[dimension], times(strideElements[dimension], bytesOf(dtype)));
  }
  return grid;
}

}  // namespace tilecert::targets::host
