#include "interpreter/machine/packing.hpp"

namespace tilecert::interpreter {
namespace {

/// The element in one half of the byte at (i, j).
Extent elementAt(spec::Layout layout, std::int64_t i, std::int64_t j, std::int64_t half) {
  return runsDownColumns(layout) ? Extent{2 * i + half, j} : Extent{i, 2 * j + half};
}

/// Calls `visit(byte, shift, element)` for each element, with the half of a byte that holds it.
template <class Visit>
void forEachHalf(Extent bytes, Extent elements, spec::Layout layout, Visit visit) {
  const bool downColumns = runsDownColumns(layout);
  for (std::int64_t i = 0; i < elements.rows; ++i) {
    const std::int64_t first = i * elements.cols;
    if (downColumns) {
      for (std::int64_t j = 0; j < elements.cols; ++j)
        visit(i / 2 * bytes.cols + j, 4 * (i % 2), first + j);
      continue;
    }
    for (std::int64_t j = 0; j < elements.cols / 2; ++j) {
      visit(i * bytes.cols + j, 0, first + 2 * j);
      visit(i * bytes.cols + j, 4, first + 2 * j + 1);
    }
    if (elements.cols % 2 == 1) visit((i + 1) * bytes.cols - 1, 0, first + elements.cols - 1);
  }
}

}  // namespace

Matrix packed(const Matrix& elements, spec::Layout layout) {
  Matrix bytes(DType::UI8, asBytes(elements.extent, elements.dtype, layout));
  forEachHalf(bytes.extent, elements.extent, layout,
              [to = bytes.bytes.data(), from = elements.bytes.data()](
                  std::int64_t byte, std::int64_t shift, std::int64_t element) {
                to[byte] |= (from[element] & 0xfU) << shift;
              });
  if (elements.allDefined()) return bytes;
  forEachHalf(bytes.extent, elements.extent, layout,
              [&](std::int64_t byte, std::int64_t shift, std::int64_t element) {
                bytes.setUndefined(byte, elements.undefinedBy(element), 0xfU << shift);
              });
  return bytes;
}

Matrix unpacked(const Matrix& bytes, DType dtype, spec::Layout layout, Extent extent) {
  Matrix elements(dtype, extent);
  forEachHalf(bytes.extent, extent, layout,
              [to = elements.bytes.data(), from = bytes.bytes.data()](
                  std::int64_t byte, std::int64_t shift, std::int64_t element) {
                to[element] = from[byte] >> shift & 0xfU;
              });
  if (bytes.allDefined()) return elements;
  forEachHalf(bytes.extent, extent, layout,
              [&](std::int64_t byte, std::int64_t shift, std::int64_t element) {
                if ((bytes.undefinedBits[byte] >> shift & 0xfU) != 0)
                  elements.setUndefined(element, bytes.origins[byte]);
              });
  return elements;
}

Latitude packed(Latitude latitude, const Matrix& elements, spec::Layout layout) {
  if (!latitude) return {};
  return [latitude = std::move(latitude), elements, layout](std::int64_t i, std::int64_t j) {
    std::array<std::vector<int>, 2> codes;
    for (const int half : {0, 1}) {
      const auto [row, col] = elementAt(layout, i, j, half);
      const bool isInside = row < elements.extent.rows && col < elements.extent.cols;
      const Allowance allowance = isInside ? latitude(row, col) : Allowance::anything();
      for (int code = 0; code < 16; ++code) {
        if (allowance.fit(Matrix::numberOfBits(elements.dtype, code)) == Fit::Allowed ||
            code == (elements.bytes[elements.index(row, col)] & 0xf))
          codes[half].push_back(code);
      }
    }
    Allowance bytes;
    for (const int high : codes[1]) {
      for (const int low : codes[0]) bytes.allow(16 * high + low);
    }
    return bytes;
  };
}

}  // namespace tilecert::interpreter
