#pragma once

#include <algorithm>
#include <cstring>
#include <span>

#include "spec/core/addressing.hpp"

/// Copies between a layout in memory and rows in logical order, one run of adjacent bytes at a
/// time. An `Item` stands for one byte: the byte itself, or something known about it.
namespace tilecert::interpreter {

/// Calls `visit(memory offset, logical offset, size)`, all in bytes, for each run.
template <class Visit>
void forEachRun(const spec::Addressing& where, std::int64_t elementBytes, const Visit& visit) {
  const std::span<const std::int64_t> colBytes = where.colBytes;
  const std::int64_t cols = std::ssize(colBytes);
  const std::int64_t run = where.runElements;
  const std::int64_t wholeRunCols = cols - cols % run;
  // The common sizes are passed as constants, which makes each copy a single move.
  const auto rows = [&](auto runBytes) {
    std::int64_t logical = 0;
    for (const std::int64_t rowBytes : where.rowBytes) {
      for (std::int64_t col = 0; col < wholeRunCols; col += run)
        visit(rowBytes + colBytes[col], logical + col * elementBytes, runBytes);
      if (wholeRunCols < cols) {
        visit(rowBytes + colBytes[wholeRunCols], logical + wholeRunCols * elementBytes,
              (cols - wholeRunCols) * elementBytes);
      }
      logical += cols * elementBytes;
    }
  };
  switch (run * elementBytes) {
    case 1: return rows(std::integral_constant<std::int64_t, 1>{});
    case 2: return rows(std::integral_constant<std::int64_t, 2>{});
    case 4: return rows(std::integral_constant<std::int64_t, 4>{});
    case 32: return rows(std::integral_constant<std::int64_t, 32>{});
    default: return rows(run * elementBytes);
  }
}

template <class Item>
void gatherRuns(const spec::Addressing& where, std::int64_t elementBytes,
                std::span<const Item> memory, std::span<Item> rows) {
  forEachRun(where, elementBytes, [=](std::int64_t at, std::int64_t logical, auto size) {
    std::memcpy(&rows[logical], &memory[at], size * sizeof(Item));
  });
}

template <class Item>
void scatterRuns(const spec::Addressing& where, std::int64_t elementBytes,
                 std::span<const Item> rows, std::span<Item> memory) {
  forEachRun(where, elementBytes, [=](std::int64_t at, std::int64_t logical, auto size) {
    std::memcpy(&memory[at], &rows[logical], size * sizeof(Item));
  });
}

}  // namespace tilecert::interpreter
