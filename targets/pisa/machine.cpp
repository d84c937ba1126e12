#include "targets/pisa/machine.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "targets/pisa/subgroup.hpp"

namespace tilecert::targets::pisa {
namespace {

constexpr std::size_t kMostGroupItems = 1024;
constexpr std::size_t kMostGroupStackBytes = std::size_t{1} << 30;
/// Items take turns, so that one may spin on a flag that another sets.
constexpr std::size_t kJumpsPerTurn = 4096;

std::size_t volumeOf(const Triple& size) { return std::size_t{size[0]} * size[1] * size[2]; }

void setCoordinates(Word* into, std::size_t index, const Triple& size) {
  for (std::size_t axis = 0; axis < size.size(); index /= size[axis++])
    into[axis] = index % size[axis];
}

WorkItem::Specials specialsOf(const Launch& launch) {
  WorkItem::Specials specials{};
  specials[kSubgroupSize] = kSubgroupItems;
  specials[kWorkDim] = 1;
  for (std::size_t axis = 0; axis < launch.groups.size(); ++axis) {
    specials[kLocalSize + axis] = launch.groupSize[axis];
    specials[kGroupCount + axis] = launch.groups[axis];
    specials[kGlobalSize + axis] = Word{launch.groups[axis]} * launch.groupSize[axis];
    if (specials[kGlobalSize + axis] > 1) specials[kWorkDim] = axis + 1;
  }
  return specials;
}

std::vector<std::uint8_t> firstBytesOf(const Variable& variable) {
  std::vector<std::uint8_t> bytes;
  bytes.reserve(variable.sizeBytes);
  std::size_t copied = 0;
  const auto copyUpTo = [&](std::size_t end) {
    const auto part = std::span(variable.initialiser).first(end).subspan(copied);
    bytes.insert(bytes.end(), part.begin(), part.end());
    copied = end;
  };
  for (const auto& [place, sizeBytes] : variable.zeroRuns) {
    copyUpTo(place);
    bytes.resize(bytes.size() + sizeBytes);
  }
  copyUpTo(variable.initialiser.size());
  bytes.resize(variable.sizeBytes, static_cast<std::uint8_t>(kUnwritten));
  return bytes;
}

}  // namespace

Machine::Machine(Program program) : program_(std::move(program)) {
  for (Variable& variable : program_.globals) variable.initialiser = firstBytesOf(variable);
}

void Machine::run(const Function& kernel, const Launch& launch) {
  const auto require = [&](bool holds, std::string_view what, std::size_t most) {
    if (holds) return;
    throw ModuleError(kernel.file,
                      {kernel.position, fmt::format("a group can have {} {} at most", most, what),
                       std::string(kNotModelled)});
  };
  require(volumeOf(launch.groupSize) <= kMostGroupItems, "work-items", kMostGroupItems);
  std::vector<std::vector<std::uint8_t>> shared;
  shared.reserve(program_.shared.size() + launch.sharedBytes.size());
  for (const Variable& variable : program_.shared) shared.emplace_back(variable.sizeBytes);
  for (const std::size_t sizeBytes : launch.sharedBytes) {
    constexpr std::size_t kMostBytes = addressOf(Space::Shared, 0) / 2;
    require(sizeBytes <= kMostBytes, "bytes in a shared object", kMostBytes);
    shared.emplace_back(sizeBytes);
  }
  require(shared.size() <= kMostLocalObjects, "shared objects", kMostLocalObjects);

  for (auto* objects : {&memory_.global, &memory_.shared, &memory_.parameters}) objects->clear();
  for (Variable& variable : program_.globals)
    memory_.global.push_back({variable.initialiser, variable.space == Space::Const});
  memory_.global.insert(memory_.global.end(), launch.buffers.begin(), launch.buffers.end());
  for (std::vector<std::uint8_t>& bytes : shared) memory_.shared.push_back({bytes});
  for (const std::span<std::uint8_t> bytes : launch.arguments)
    memory_.parameters.push_back({bytes});

  WorkItem::Specials specials = specialsOf(launch);
  items_.resize(volumeOf(launch.groupSize));
  memory_.stackBytesPerItem = kMostGroupStackBytes / items_.size();
  for (std::size_t group = 0; group < volumeOf(launch.groups); ++group) {
    for (std::vector<std::uint8_t>& bytes : shared)
      std::ranges::fill(bytes, static_cast<std::uint8_t>(kUnwritten));
    setCoordinates(&specials[kGroupId], group, launch.groups);
    for (std::size_t item = 0; item < items_.size(); ++item) {
      setCoordinates(&specials[kLocalId], item, launch.groupSize);
      specials[kLaneId] = item % kSubgroupItems;
      items_[item].start(program_, kernel, memory_, specials);
    }
    runGroup(launch.mostSteps);
  }
}

void Machine::runGroup(std::size_t mostSteps) {
  std::size_t steps = 0;
  for (bool goesOn = true; goesOn;) {
    goesOn = false;
    for (WorkItem& item : items_) {
      if (item.state != WorkItem::State::Ready) continue;
      steps += item.run(kJumpsPerTurn);
      if (steps > mostSteps)
        item.fail(kNotModelled, fmt::format("the group has not ended after {} steps", mostSteps));
      goesOn |= item.state == WorkItem::State::Ready;
    }
    for (std::size_t first = 0; first < items_.size(); first += kSubgroupItems) {
      goesOn |= runSubgroupOperation(
          std::span(items_).subspan(first, std::min(kSubgroupItems, items_.size() - first)));
    }
    goesOn = goesOn || releaseBarrier();
  }
}

/// Every item that has not finished is at a barrier by now.
bool Machine::releaseBarrier() {
  const Instruction* barrier = nullptr;
  for (WorkItem& item : items_) {
    if (item.state == WorkItem::State::Finished) continue;
    if (barrier != nullptr && barrier != &item.next()) {
      item.fail("pisa.barrier",
                fmt::format("expected all work-items at the barrier of line {}, found one here",
                            barrier->position.line));
    }
    barrier = &item.next();
    item.resume();
  }
  return barrier != nullptr;
}

}  // namespace tilecert::targets::pisa
