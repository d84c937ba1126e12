#include "targets/datacopy/descriptor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace tilecert::targets::datacopy {
namespace {

using lowering::MachineFault;

/// Stands for padding whose value the documents leave open.
constexpr std::uint64_t kArbitrary = 0xa5a5'a5a5'a5a5'a5a5;

void requireRange(std::string_view field, std::int64_t value, std::int64_t least,
                  std::int64_t most) {
  if (value >= least && value <= most) return;
  throw MachineFault(fmt::format("expected {} from {} to {}, found {}", field, least, most, value));
}

void requireMultiple(std::string_view what, std::int64_t bytes, std::int64_t unitBytes) {
  if (bytes % unitBytes == 0) return;
  throw MachineFault(
      fmt::format("expected {} to be a multiple of {} bytes, found {}", what, unitBytes, bytes));
}

class Engine {
 public:
  Engine(const Descriptor& descriptor, model::Memories memories)
      : dst_(descriptor.dst),
        src_(descriptor.src),
        elementBytes_(descriptor.elementBytes),
        memories_(memories) {}

  void operator()(const DataCopyParams& p) const {
    requireRange("blockCount", p.blockCount, 0, kMostBursts);
    requireRange("blockLen", p.blockLen, 0, kMost16);
    requireRange("srcGap", p.srcGap, 0, kMost16);
    requireRange("dstGap", p.dstGap, 0, kMost16);
    requireAligned(elementBytes_);
    const std::int64_t unitBytes = unitBytesOf(dst_.buffer);
    const std::int64_t burstBytes = p.blockLen * unitBytes;
    for (std::int64_t burst = 0; burstBytes > 0 && burst < p.blockCount; ++burst) {
      move(burst * (burstBytes + p.dstGap * unitBytes),
           burst * (burstBytes + p.srcGap * kBlockBytes), burstBytes);
    }
  }

  void operator()(const DataCopyExtParams& p) const {
    requireRange("blockCount", p.blockCount, 0, kMostBursts);
    requireRange("blockLen", p.blockLen, 0, kMostPadBytes);
    requireMultiple("blockLen", p.blockLen, elementBytes_);
    requireRange("srcStride", p.srcStride, 0, kMost32);
    requireRange("dstStride", p.dstStride, 0, kMost32);
    const bool loads = src_.buffer == Buffer::Gm;
    requireRange("leftPadding", p.leftPadding, 0, loads ? kBlockBytes / elementBytes_ : 0);
    requireRange("rightPadding", p.rightPadding, 0, loads ? kBlockBytes / elementBytes_ : 0);
    if (elementBytes_ == 8 && p.paddingValue != 0)
      throw MachineFault("expected a paddingValue of 0 for a 64-bit type");
    requireAligned(1);
    const std::int64_t leftBytes = p.leftPadding * elementBytes_;
    const std::int64_t localBytes =
        spec::roundUp(leftBytes + p.blockLen + p.rightPadding * elementBytes_, kBlockBytes);
    for (std::int64_t burst = 0; p.blockLen > 0 && burst < p.blockCount; ++burst) {
      const std::int64_t global = burst * (p.blockLen + (loads ? p.srcStride : p.dstStride));
      const std::int64_t local =
          burst * (localBytes + kBlockBytes * (loads ? p.dstStride : p.srcStride));
      if (!loads) {
        move(global, local, p.blockLen);
        continue;
      }
      std::uint64_t filler = p.isPad ? p.paddingValue : kArbitrary;
      if (p.leftPadding + p.rightPadding == 0)
        std::memcpy(&filler, at(src_, global, elementBytes_), elementBytes_);
      fill(local, leftBytes, filler);
      move(local + leftBytes, global, p.blockLen);
      fill(local + leftBytes + p.blockLen, localBytes - leftBytes - p.blockLen, filler);
    }
  }

  void operator()(const Nd2NzParams& p) const {
    requireRange("ndNum", p.ndNum, 0, kMostBursts);
    requireRange("nValue", p.nValue, 0, kMostNz);
    requireRange("dValue", p.dValue, 0, kMost16);
    requireRange("srcNdMatrixStride", p.srcNdMatrixStride, 0, kMost16);
    requireRange("srcDValue", p.srcDValue, 1, kMost16);
    requireRange("dstNzC0Stride", p.dstNzC0Stride, 1, kMostNz);
    requireRange("dstNzNStride", p.dstNzNStride, 1, kMostNz);
    // The vendor's own sample for one matrix passes 0.
    requireRange("dstNzMatrixStride", p.dstNzMatrixStride, p.ndNum > 1 ? 1 : 0, kMost16);
    if (p.ndNum > 1)
      requireMultiple("dstNzMatrixStride", p.dstNzMatrixStride * elementBytes_, kBlockBytes);
    requireAligned(elementBytes_);
    const std::int64_t rowBytes = p.dValue * elementBytes_;
    for (std::int64_t matrix = 0; matrix < p.ndNum; ++matrix) {
      for (std::int64_t row = 0; row < p.nValue; ++row) {
        const std::int64_t from =
            (matrix * p.srcNdMatrixStride + row * p.srcDValue) * elementBytes_;
        const std::int64_t to =
            matrix * p.dstNzMatrixStride * elementBytes_ + row * p.dstNzNStride * kBlockBytes;
        for (std::int64_t done = 0; done < rowBytes; done += kBlockBytes) {
          const std::int64_t pieceBytes = std::min(kBlockBytes, rowBytes - done);
          move(to + done * p.dstNzC0Stride, from + done, pieceBytes);
          fill(to + done * p.dstNzC0Stride + pieceBytes, kBlockBytes - pieceBytes, 0);
        }
      }
    }
  }

 private:
  void requireAligned(std::int64_t globalBytes) const {
    for (const Address& side : {dst_, src_}) {
      const bool isGlobal = side.buffer == Buffer::Gm;
      requireMultiple(isGlobal ? "a global address" : "a local address", side.offsetBytes,
                      isGlobal ? globalBytes : unitBytesOf(side.buffer));
    }
  }

  [[nodiscard]] std::uint8_t* at(const Address& start, std::int64_t offsetBytes,
                                 std::int64_t sizeBytes) const {
    const std::span<std::uint8_t> memory = memories_[start.memory];
    const std::int64_t first = start.offsetBytes + offsetBytes;
    if (first >= 0 && first + sizeBytes <= std::ssize(memory)) return memory.data() + first;
    throw MachineFault(fmt::format("expected an access inside {} bytes of {}, found {} at byte {}",
                                   memory.size(), nameOf(start.buffer), sizeBytes, first));
  }

  void move(std::int64_t to, std::int64_t from, std::int64_t sizeBytes) const {
    std::memmove(at(dst_, to, sizeBytes), at(src_, from, sizeBytes), sizeBytes);
  }

  void fill(std::int64_t to, std::int64_t sizeBytes, std::uint64_t element) const {
    std::uint8_t* bytes = at(dst_, to, sizeBytes);
    for (std::int64_t done = 0; done < sizeBytes; done += elementBytes_)
      std::memcpy(bytes + done, &element, elementBytes_);
  }

  Address dst_;
  Address src_;
  std::int64_t elementBytes_;
  model::Memories memories_;
};

}  // namespace

bool hasPath(const Parameters& kind, Buffer from, Buffer to) {
  using enum Buffer;
  if (std::holds_alternative<DataCopyExtParams>(kind))
    return (from == Gm && to == Ub) || (from == Ub && to == Gm);
  if (from == Gm) return to == Ub || to == L1;
  if (std::holds_alternative<Nd2NzParams>(kind)) return false;
  if (from == Ub) return to == Gm || to == Ub || to == L1;
  return from == L1 && (to == Gm || to == Bias || to == Fixpipe);
}

void execute(const Descriptor& descriptor, model::Memories memories) {
  if (!hasPath(descriptor.parameters, descriptor.src.buffer, descriptor.dst.buffer)) {
    throw MachineFault(fmt::format("this kind of descriptor has no path from {} to {}",
                                   nameOf(descriptor.src.buffer), nameOf(descriptor.dst.buffer)));
  }
  std::visit(Engine(descriptor, memories), descriptor.parameters);
}

std::string spell(const Descriptor& descriptor) {
  const auto& [dst, src, elementBytes, parameters] = descriptor;
  const std::string operands =
      fmt::format("<uint{}_t>(m{}[{}], m{}[{}]", 8 * elementBytes, dst.memory,
                  dst.offsetBytes / elementBytes, src.memory, src.offsetBytes / elementBytes);
  if (const auto* p = std::get_if<DataCopyParams>(&parameters)) {
    return fmt::format("DataCopy{}, DataCopyParams{{{}, {}, {}, {}}});", operands, p->blockCount,
                       p->blockLen, p->srcGap, p->dstGap);
  }
  if (const auto* p = std::get_if<DataCopyExtParams>(&parameters)) {
    const std::string padding = fmt::format(", {{{}, {}, {}, {:#x}}}", p->isPad, p->leftPadding,
                                            p->rightPadding, p->paddingValue);
    return fmt::format("DataCopyPad{}, DataCopyExtParams{{{}, {}, {}, {}, 0}}{});", operands,
                       p->blockCount, p->blockLen, p->srcStride, p->dstStride,
                       src.buffer == Buffer::Gm ? padding : "");
  }
  const auto& p = std::get<Nd2NzParams>(parameters);
  return fmt::format("DataCopy{}, Nd2NzParams{{{}, {}, {}, {}, {}, {}, {}, {}}});", operands,
                     p.ndNum, p.nValue, p.dValue, p.srcNdMatrixStride, p.srcDValue, p.dstNzC0Stride,
                     p.dstNzNStride, p.dstNzMatrixStride);
}

}  // namespace tilecert::targets::datacopy
