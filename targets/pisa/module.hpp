#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "spec/core/errors.hpp"
#include "spec/core/vocabulary.hpp"

/// A model of Intel's PISA 0.1 virtual machine. Where the specification contradicts itself or is
/// silent, rulings.csv says what the model does.
///
///   text -> tokens -> modules of decoded instructions -> linked program -> launch
///      tokens.hpp   parser.hpp, forms.hpp, decoder.hpp     linker.hpp     machine.hpp
namespace tilecert::targets::pisa {

using spec::nameOf;
using spec::SourcePosition;

/// One element of a register, zero-extended.
using Word = std::uint64_t;
/// An index into a frame's words. Immediates, addresses of symbols and special registers have slots
/// too, so an instruction reads every operand in the same way.
using Slot = std::uint32_t;

constexpr Word maskOf(int bits) { return bits >= 64 ? ~Word{0} : (Word{1} << bits) - 1; }
constexpr std::int64_t signExtended(Word word, int bits) {
  return static_cast<std::int64_t>(word << (64 - bits)) >> (64 - bits);
}
/// What registers and memory hold before they are written. It is not zero, to expose such reads.
inline constexpr Word kUnwritten = 0xcdcd'cdcd'cdcd'cdcd;

enum class Space : std::uint8_t { Generic, Global, Const, Shared, Private, Param };
inline constexpr auto kSpaceNames =
    std::to_array<std::string_view>({"generic", "global", "const", "shared", "private", "param"});
constexpr spec::Words namesOf(Space /*tag*/) { return kSpaceNames; }
constexpr int addressBitsOf(Space space) {
  return space == Space::Shared || space == Space::Private ? 32 : 64;
}

/// An address is the number of an object, above an offset into it, so no overrun reaches another.
constexpr int offsetBitsOf(Space space) { return addressBitsOf(space) == 32 ? 20 : 40; }
constexpr Word addressOf(Space space, std::size_t object) {
  return Word{object + 1} << offsetBitsOf(space);
}
inline constexpr std::size_t kMostLocalObjects = 4000;
/// The top halves of 64-bit addresses that lie in no global object.
inline constexpr Word kFunctionTag = 0xffff'fffd'0000'0000;
constexpr Word genericTagOf(Space space) {
  return space == Space::Shared ? 0xffff'fffe'0000'0000 : 0xffff'ffff'0000'0000;
}
constexpr Space spaceOfGeneric(Word address) {
  for (const Space space : {Space::Shared, Space::Private}) {
    if (address >> 32 == genericTagOf(space) >> 32) return space;
  }
  return Space::Global;
}

enum class Rounding : std::uint8_t { NearestEven, NearestAway, Down, Up, TowardZero };
inline constexpr auto kRoundingNames =
    std::to_array<std::string_view>({"re", "rna", "rd", "ru", "rz"});
constexpr spec::Words namesOf(Rounding /*tag*/) { return kRoundingNames; }

/// What a type qualifier says.
struct Type {
  std::uint8_t bits = 0;
  /// 0 for an integer.
  std::uint8_t fractionBits = 0;
  bool isSigned = false;
  /// Of a packed type or a vector.
  std::uint8_t lanes = 1;
};
inline constexpr Type kHalf{16, 10};
inline constexpr Type kBFloat{16, 7};
inline constexpr Type kSingle{32, 23};
inline constexpr Type kDouble{64, 52};

/// What a register is declared as. A predicate has one bit, and `void` none.
struct Shape {
  int bits = 0;
  int count = 1;
  bool operator==(const Shape&) const = default;

  [[nodiscard]] int slotBits() const { return bits < 64 ? bits : 64; }
  [[nodiscard]] Slot slots() const { return bits == 0 ? 0 : count * bits / slotBits(); }
};

struct Register {
  Slot slot = 0;
  Shape shape{};
};

// clang-format off
enum class Action : std::uint8_t {
  Compute, Repack, Extract, Insert, Load, Store, Atomic, Goto, Call, Return,
  /// A work-item waits for others at these.
  Barrier, Reduce, Shuffle, FirstLane, ActiveMask,
  /// Only in forms: each decodes to any number of the above.
  Move, AddWithCarry, PackTwo, Part, Nothing
};
// clang-format on

enum class ShuffleKind : std::uint8_t { Up, Down, Xor, Index };
inline constexpr auto kShuffleNames = std::to_array<std::string_view>({"up", "dn", "xor", "idx"});
constexpr spec::Words namesOf(ShuffleKind /*tag*/) { return kShuffleNames; }

struct Instruction;
struct Sources {
  const Instruction& how;
  Word a = 0, b = 0, c = 0, d = 0;
};
using Formula = Word (*)(const Sources&);

/// A packed instruction is one of these for each lane.
struct Instruction {
  Action action = Action::Compute;
  Space space = Space::Generic;
  Rounding rounding = Rounding::NearestEven;
  ShuffleKind shuffle = ShuffleKind::Up;
  bool flushes = false;
  bool saturates = false;
  bool propagatesNan = false;
  bool inSegments = false;
  /// A `goto` on a predicate that does not hold.
  bool negated = false;
  /// Ordered loads and stores, and atomics.
  bool isAtomic = false;
  /// Of the sources, and of the result.
  Type type{};
  Type to{};
  Slot result = 0;
  /// An address takes the first two.
  std::array<Slot, 4> sources{};
  /// A jump's target, a call's site, a truth table, or the orders in which a comparison holds.
  std::uint32_t immediate = 0;
  Word resultMask = 0;
  Formula formula = nullptr;
  SourcePosition position{};
};

/// The slots that start every frame. Those of three elements take three.
// clang-format off
enum SpecialSlot : std::uint8_t {
  kLocalId = 0, kLocalSize = 3, kGroupId = 6, kGroupCount = 9, kGlobalSize = 12, kGlobalOffset = 15,
  kLaneId = 18, kSubgroupSize = 19, kWorkDim = 20, kPrintfBuffer = 21, kActiveMask = 22,
  kSpecialSlots = 23
};
// clang-format on

struct Signature {
  Shape result{};
  std::vector<Shape> parameters{};
  bool operator==(const Signature&) const = default;
};

struct CallSite {
  Signature signature{};
  std::vector<Slot> arguments{};
};

struct KernelParameter {
  std::string name;
  std::size_t sizeBytes = 0;
  std::optional<Space> pointee{};
};

/// Where the address of a symbol goes: a slot of a frame, or a byte of an initialiser.
struct Relocation {
  std::size_t place = 0;
  std::string symbol{};
  SourcePosition position{};
  Word addend = 0;
};

enum class Linkage : std::uint8_t { Internal, Export, Import };

struct Symbol {
  std::string name{};
  SourcePosition position{};
  Linkage linkage = Linkage::Internal;
  std::vector<Relocation> relocations{};
};

struct ZeroRun {
  /// The byte of the initialiser before which it lies.
  std::size_t place = 0;
  std::size_t sizeBytes = 0;
};

struct Variable : Symbol {
  Space space = Space::Global;
  std::size_t sizeBytes = 0;
  /// Without its runs of zeros, which take room only in a machine.
  std::vector<std::uint8_t> initialiser{};
  std::vector<ZeroRun> zeroRuns{};
};

struct PrivateVariable {
  Slot slot = 0;
  std::size_t sizeBytes = 0;
};

struct Function : Symbol {
  bool isKernel = false;
  Signature signature{};
  std::vector<Slot> parameterSlots{};
  std::vector<KernelParameter> kernelParameters{};
  std::optional<std::array<std::uint32_t, 3>> requiredGroupSize{};
  std::vector<PrivateVariable> privates{};
  /// A frame as it is on entry.
  std::vector<Word> frame = std::vector<Word>(kSpecialSlots);
  /// It ends in a `Return`.
  std::vector<Instruction> code{};
  std::vector<CallSite> calls{};
  std::string file{};
};

struct Module {
  std::string file{};
  /// Also the shared and constant variables of bodies, under names that no text can spell.
  std::vector<Variable> variables{};
  std::vector<Function> functions{};
};

/// A finding in one of several modules.
class ModuleError : public spec::ProgramError {
 public:
  ModuleError(std::string place, spec::Diagnostic diagnostic)
      : ProgramError(std::move(diagnostic)), file(std::move(place)) {}
  std::string file;
};

/// What the specification leaves undefined. The machine adds the place.
class Undefined : public std::runtime_error {
 public:
  Undefined(std::string_view id, const std::string& message) : runtime_error(message), rule(id) {}
  std::string_view rule;
};

/// The rule of a program that may be fine, but passes a limit of the model.
inline constexpr std::string_view kNotModelled = "not-modelled";

}  // namespace tilecert::targets::pisa
