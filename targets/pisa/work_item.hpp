#pragma once

#include <span>

#include "targets/pisa/linker.hpp"

namespace tilecert::targets::pisa {

struct Object {
  std::span<std::uint8_t> bytes;
  bool isReadOnly = false;
};

/// The memory that the work-items of a group have in common, indexed as `addressOf` says.
struct CommonMemory {
  std::vector<Object> global;
  std::vector<Object> shared;
  std::vector<Object> parameters;
  /// The room for registers and private variables, which they share evenly.
  std::size_t stackBytesPerItem = 0;
};

/// One instance of a kernel, which can be set aside between instructions.
class WorkItem {
 public:
  using Specials = std::array<Word, kSpecialSlots>;

  void start(const Program& program, const Function& kernel, const CommonMemory& memory,
             const Specials& specials);

  enum class State : std::uint8_t { Ready, Waiting, Finished };
  State state = State::Finished;

  /// Goes on until it waits for others, ends, or has made `jumps` jumps and calls. Gives its steps:
  /// one for each instruction, and more for those that take the model longer. Throws a
  /// `ModuleError` for undefined behaviour.
  std::size_t run(std::size_t jumps);

  /// The instruction that it waits at, or will run next.
  [[nodiscard]] const Instruction& next() const { return *frames_.back().next; }
  [[nodiscard]] Word& operator[](Slot slot) { return words_[frames_.back().base + slot]; }
  /// Goes past the instruction that it waited at.
  void resume();
  /// Whether others that have taken different paths may still catch up with it.
  [[nodiscard]] bool isAheadOf(const WorkItem& other) const;

  /// Throws a `ModuleError` at the next instruction.
  [[noreturn]] void fail(std::string_view rule, const std::string& message) const;

 private:
  struct Frame {
    const Function* function;
    const Instruction* next;
    std::size_t base;
    std::size_t privatesBefore;
    /// Of this frame and those below it.
    std::size_t stackBytes;
  };

  void enter(const Function& function);
  void call(const Instruction& how);
  void leave(const Instruction& how);
  void runFrame(std::size_t& jumps);
  std::uint8_t* locate(const Instruction& how, const Word* slots);
  void atomic(const Instruction& how, Word* slots);

  const Program* program_ = nullptr;
  const CommonMemory* memory_ = nullptr;
  Specials specials_{};
  std::vector<Frame> frames_;
  std::vector<Word> words_;
  std::vector<std::vector<std::uint8_t>> privates_;
  std::size_t steps_ = 0;
};

}  // namespace tilecert::targets::pisa
