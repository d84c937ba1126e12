#pragma once

#include "targets/pisa/work_item.hpp"

namespace tilecert::targets::pisa {

using Triple = std::array<std::uint32_t, 3>;

/// What the host gives a kernel.
struct Launch {
  Triple groups{1, 1, 1};
  Triple groupSize{1, 1, 1};
  /// The bytes of each parameter.
  std::vector<std::span<std::uint8_t>> arguments{};
  /// Global memory, which `Machine::addressOfBuffer` names.
  std::vector<Object> buffers{};
  /// The sizes of shared objects, which `Machine::addressOfShared` names.
  std::vector<std::size_t> sharedBytes{};
  /// For one work-group, as `WorkItem::run` counts them. With more, it is taken never to end.
  std::size_t mostSteps = 2'000'000'000;
};

/// Runs the kernels of a program. Its global variables last from one launch to the next.
class Machine {
 public:
  explicit Machine(Program program);

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] Word addressOfBuffer(std::size_t index) const {
    return addressOf(Space::Global, program_.globals.size() + index);
  }
  [[nodiscard]] Word addressOfShared(std::size_t index) const {
    return addressOf(Space::Shared, program_.shared.size() + index);
  }

  /// Groups run one after another. Throws a `ModuleError` for undefined behaviour.
  void run(const Function& kernel, const Launch& launch);

 private:
  void runGroup(std::size_t mostSteps);
  bool releaseBarrier();

  Program program_;
  CommonMemory memory_;
  std::vector<WorkItem> items_;
};

}  // namespace tilecert::targets::pisa
