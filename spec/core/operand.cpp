#include "spec/core/operand.hpp"

namespace tilecert::spec {

Extent TileType::box() const {
  if (!isBoxed(layout)) return {1, 1};
  if (fractalBytes == 1024) return {16, 16};
  const std::int64_t run = fractalBytes == 32 ? 2 : kBlockBytes / bytesOf(dtype);
  return isInnerRowMajor(layout) ? Extent{16, run} : Extent{run, 16};
}

Extent View::extent() const {
  const std::int64_t outer = times(shape[0], shape[1]);
  if (layout == Layout::NZ) return {times(shape[2], shape[3]), times(outer, shape[4])};
  const std::int64_t planes = times(outer, shape[2]);
  if (layout == Layout::DN) return {shape[3], times(planes, shape[4])};
  if (!layout && planes != 1 && strideElements[4] == kUnknown) return {kUnknown, kUnknown};
  return {times(planes, shape[3]), shape[4]};
}

std::optional<Layout> inferLayout(const View& view) {
  const Dimensions& shape = view.shape;
  const Dimensions& stride = view.strideElements;
  if (stride[3] == kUnknown || stride[4] == kUnknown) return std::nullopt;
  const bool hasPlanes = shape[0] != 1 || shape[1] != 1 || shape[2] != 1;
  const bool hasDenseBoxes = shape[3] == 16 &&
                             times(shape[4], bytesOf(view.dtype)) == kBlockBytes &&
                             stride[4] == 1 && stride[3] == shape[4] && stride[2] == 16 * shape[4];
  if (hasPlanes && hasDenseBoxes) return Layout::NZ;
  if (stride[3] != 1) return Layout::ND;
  if (stride[4] != 1 && shape[4] != 1) return Layout::DN;
  return std::nullopt;
}

DType dtypeOf(const Operand& operand) {
  if (const auto* tile = std::get_if<Tile>(&operand)) return tile->type.dtype;
  if (const auto* view = std::get_if<View>(&operand)) return view->dtype;
  return std::get<Scalar>(operand).dtype;
}

std::optional<Overlap> overlapOf(const Tile& a, const Tile& b) {
  if (a.type.location != b.type.location) return Overlap::None;
  if (a.addressBytes == kUnknown || b.addressBytes == kUnknown) return std::nullopt;
  if (a.ownBuffer != b.ownBuffer || plus(a.addressBytes, a.type.sizeBytes()) <= b.addressBytes ||
      plus(b.addressBytes, b.type.sizeBytes()) <= a.addressBytes) {
    return Overlap::None;
  }
  const auto pitch = [](const TileType& type) {
    return isOuterRowMajor(type.layout) ? type.capacity.cols : type.capacity.rows;
  };
  const bool exact = a.addressBytes == b.addressBytes && a.type.layout == b.type.layout &&
                     bytesOf(a.type.dtype) == bytesOf(b.type.dtype) &&
                     a.type.box() == b.type.box() && pitch(a.type) == pitch(b.type);
  return exact ? Overlap::Exact : Overlap::Partial;
}

}  // namespace tilecert::spec
