#include "targets/datacopy/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "targets/worker/backend.hpp"

namespace tilecert::targets::datacopy {
namespace {

using Cover = std::optional<std::vector<Descriptor>>;

struct Pitch {
  std::int64_t from = 0;
  std::int64_t to = 0;
  bool operator==(const Pitch&) const = default;
};

/// Evenly spaced items of one shape. The pitch of a lone one is 0.
template <class Item>
struct Series : Item {
  std::int64_t count = 1;
  Pitch pitch{};
};

/// Joins neighbours into series of at most `most`, where `joins(first, next, pitch)` allows it.
template <class Item, class Joins>
std::vector<Series<Item>> seriesOf(const std::vector<Item>& items, std::int64_t most,
                                   const Joins& joins) {
  std::vector<Series<Item>> all;
  for (std::size_t index = 0; index < items.size(); ++index) {
    const Item& next = items[index];
    if (index > 0) {
      Series<Item>& open = all.back();
      const Pitch pitch{next.from - items[index - 1].from, next.to - items[index - 1].to};
      if (open.count < most && (open.count == 1 || pitch == open.pitch) &&
          joins(open, next, pitch)) {
        ++open.count;
        open.pitch = pitch;
        continue;
      }
    }
    all.push_back({next});
  }
  return all;
}

bool fitsField(std::int64_t bytes, std::int64_t unitBytes, std::int64_t least, std::int64_t most) {
  return bytes % unitBytes == 0 && bytes >= least * unitBytes && bytes <= most * unitBytes;
}

std::vector<Run> chopped(const std::vector<Run>& runs, std::int64_t mostBytes) {
  std::vector<Run> pieces;
  pieces.reserve(runs.size());
  for (const auto& [from, to, sizeBytes] : runs) {
    for (std::int64_t done = 0; done < sizeBytes; done += mostBytes)
      pieces.push_back({from + done, to + done, std::min(mostBytes, sizeBytes - done)});
  }
  return pieces;
}

Descriptor descriptorAt(const Movement& what, const Run& first, const Parameters& parameters) {
  Descriptor made{what.dst, what.src, what.elementBytes, parameters};
  made.dst.offsetBytes = first.to;
  made.src.offsetBytes = first.from;
  return made;
}

/// Whether each run that ends inside a unit may be written to the unit's end.
bool mayFillUp(const Movement& what, std::int64_t unitBytes) {
  return std::ranges::all_of(what.runs, [&](const Run& run) {
    return run.sizeBytes % unitBytes == 0 ||
           run.to + spec::roundUp(run.sizeBytes, unitBytes) <= what.writableEndBytes;
  });
}

Cover coverWithBursts(const Movement& what) {
  const std::int64_t unitBytes = unitBytesOf(what.dst.buffer);
  if (!hasPath(DataCopyParams{}, what.src.buffer, what.dst.buffer) || !mayFillUp(what, unitBytes))
    return std::nullopt;
  std::vector<Run> runs = chopped(what.runs, kMost16 * unitBytes);
  for (Run& run : runs) {
    if (run.sizeBytes % unitBytes == 0) continue;
    run.sizeBytes = spec::roundUp(run.sizeBytes, unitBytes);
    if (what.padding || run.from + run.sizeBytes > what.readableEndBytes) return std::nullopt;
  }
  const auto joins = [&](const Run& first, const Run& next, Pitch pitch) {
    return first.sizeBytes == next.sizeBytes &&
           fitsField(pitch.from - first.sizeBytes, kBlockBytes, 0, kMost16) &&
           fitsField(pitch.to - first.sizeBytes, unitBytes, 0, kMost16);
  };
  std::vector<Descriptor> cover;
  for (const Series<Run>& bursts : seriesOf(runs, kMostBursts, joins)) {
    const auto gap = [&](std::int64_t pitch) { return std::max(pitch - bursts.sizeBytes, {}); };
    cover.push_back(descriptorAt(
        what, bursts,
        DataCopyParams{bursts.count, bursts.sizeBytes / unitBytes,
                       gap(bursts.pitch.from) / kBlockBytes, gap(bursts.pitch.to) / unitBytes}));
  }
  return cover;
}

Cover coverWithPads(const Movement& what) {
  const bool loads = what.src.buffer == Buffer::Gm;
  if (!hasPath(DataCopyExtParams{}, what.src.buffer, what.dst.buffer) ||
      (loads && !mayFillUp(what, kBlockBytes)) ||
      (what.elementBytes == 8 && what.padding.value_or(0) != 0))
    return std::nullopt;
  const auto gapsOf = [&](const Run& run, Pitch pitch) {
    const auto gap = [&](std::int64_t bytes, bool isGlobal) {
      return isGlobal ? bytes - run.sizeBytes
                      : (bytes - spec::roundUp(run.sizeBytes, kBlockBytes)) / kBlockBytes;
    };
    return Pitch{gap(pitch.from, loads), gap(pitch.to, !loads)};
  };
  const auto joins = [&](const Run& first, const Run& next, Pitch pitch) {
    const auto [from, to] = gapsOf(first, pitch);
    return first.sizeBytes == next.sizeBytes && fitsField(from, 1, 0, kMost32) &&
           fitsField(to, 1, 0, kMost32);
  };
  std::vector<Descriptor> cover;
  const std::vector<Run> runs = chopped(what.runs, kMostPadBytes / kBlockBytes * kBlockBytes);
  for (const Series<Run>& bursts : seriesOf(runs, kMostBursts, joins)) {
    const Pitch gaps = bursts.count > 1 ? gapsOf(bursts, bursts.pitch) : Pitch{};
    DataCopyExtParams parameters{bursts.count, bursts.sizeBytes, gaps.from, gaps.to};
    if (what.padding) {
      parameters.isPad = true;
      parameters.rightPadding = (-bursts.sizeBytes & (kBlockBytes - 1)) / what.elementBytes;
      parameters.paddingValue = *what.padding;
    }
    cover.push_back(descriptorAt(what, bursts, parameters));
  }
  return cover;
}

/// Blocks that follow each other in the source, of which the last may be partial.
struct SourceRow : Run {
  std::int64_t blockPitchBytes = kBlockBytes;
};

/// With `scatters`, a row goes on through blocks that lie apart in the destination.
std::vector<SourceRow> sourceRowsOf(const Movement& what, bool scatters) {
  const std::int64_t mostBytes = kMost16 * what.elementBytes / kBlockBytes * kBlockBytes;
  std::vector<SourceRow> rows;
  for (const Run& run : chopped(what.runs, scatters ? kBlockBytes : mostBytes)) {
    if (scatters && !rows.empty()) {
      SourceRow& row = rows.back();
      const std::int64_t blocks = spec::ceilDiv(row.sizeBytes, kBlockBytes);
      const std::int64_t stepBytes = blocks == 1 ? run.to - row.to : row.blockPitchBytes;
      if (row.sizeBytes % kBlockBytes == 0 && row.sizeBytes < mostBytes &&
          run.from == row.from + row.sizeBytes && run.to == row.to + blocks * stepBytes &&
          fitsField(stepBytes, kBlockBytes, 1, kMostNz)) {
        row.sizeBytes += run.sizeBytes;
        row.blockPitchBytes = stepBytes;
        continue;
      }
    }
    rows.push_back({run});
  }
  return rows;
}

template <bool kScatters>
Cover coverWithMatrices(const Movement& what) {
  if (!hasPath(Nd2NzParams{}, what.src.buffer, what.dst.buffer) || !mayFillUp(what, kBlockBytes) ||
      what.padding.value_or(0) != 0)
    return std::nullopt;
  const std::int64_t elementBytes = what.elementBytes;
  const auto alike = [](const SourceRow& a, const SourceRow& b) {
    return a.sizeBytes == b.sizeBytes && a.blockPitchBytes == b.blockPitchBytes;
  };
  const auto joinsRows = [&](const SourceRow& first, const SourceRow& next, Pitch pitch) {
    return alike(first, next) && fitsField(pitch.from, elementBytes, 1, kMost16) &&
           fitsField(pitch.to, kBlockBytes, 1, kMostNz);
  };
  using Matrix = Series<SourceRow>;
  const auto joinsMatrices = [&](const Matrix& first, const Matrix& next, Pitch pitch) {
    return alike(first, next) && first.count == next.count && first.pitch == next.pitch &&
           fitsField(pitch.from, elementBytes, 0, kMost16) &&
           fitsField(pitch.to, elementBytes, 1, kMost16);
  };
  std::vector<Descriptor> cover;
  const std::vector<Matrix> matrices = seriesOf(sourceRowsOf(what, kScatters), kMostNz, joinsRows);
  for (const Series<Matrix>& batch : seriesOf(matrices, kMostBursts, joinsMatrices)) {
    const Matrix& first = batch;
    const std::int64_t columns = first.sizeBytes / elementBytes;
    cover.push_back(
        descriptorAt(what, first,
                     Nd2NzParams{batch.count, first.count, columns, batch.pitch.from / elementBytes,
                                 first.count > 1 ? first.pitch.from / elementBytes : columns,
                                 first.blockPitchBytes / kBlockBytes,
                                 first.count > 1 ? first.pitch.to / kBlockBytes : 1,
                                 batch.pitch.to / elementBytes}));
  }
  return cover;
}

void joinNeighbours(std::vector<Run>& runs) {
  std::vector<Run> joined;
  for (const Run& run : runs) {
    if (!joined.empty() && run.from == joined.back().from + joined.back().sizeBytes &&
        run.to == joined.back().to + joined.back().sizeBytes) {
      joined.back().sizeBytes += run.sizeBytes;
    } else {
      joined.push_back(run);
    }
  }
  runs = std::move(joined);
}

}  // namespace

void requireReachable(Buffer buffer, std::int64_t offsetBytes) {
  if (buffer == Buffer::Gm || offsetBytes % unitBytesOf(buffer) == 0) return;
  throw Unsupported(fmt::format("a burst in {} can start only at a multiple of {} bytes",
                                nameOf(buffer), unitBytesOf(buffer)));
}

std::vector<Descriptor> plan(Movement movement) {
  const Buffer from = movement.src.buffer;
  const Buffer to = movement.dst.buffer;
  if (!hasPath(DataCopyParams{}, from, to))
    throw Unsupported(fmt::format("no descriptor copies from {} to {}", nameOf(from), nameOf(to)));
  Cover best;
  for (const auto side : {&Run::from, &Run::to}) {
    std::ranges::sort(movement.runs, {},
                      [&](const Run& run) { return std::pair(run.*side, run.to); });
    joinNeighbours(movement.runs);
    for (const Run& run : movement.runs) {
      requireReachable(from, run.from);
      requireReachable(to, run.to);
    }
    for (const auto coverOf :
         {coverWithBursts, coverWithPads, coverWithMatrices<true>, coverWithMatrices<false>}) {
      Cover cover = coverOf(movement);
      if (cover && cover->size() <= 1) return *cover;
      if (cover && (!best || cover->size() < best->size())) best = std::move(cover);
    }
  }
  if (best) return *best;
  if (movement.padding) throw Unsupported("DataCopyPad pads 64-bit elements only with 0");
  throw Unsupported(
      fmt::format("a copy from {} to {} moves whole blocks, and a row ends inside one",
                  nameOf(from), nameOf(to)));
}

}  // namespace tilecert::targets::datacopy
