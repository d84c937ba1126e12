#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "spec/core/errors.hpp"
#include "spec/legality/instruction.hpp"

/// A PTO program in destination-passing form. The manual's other forms are read into this one.
namespace tilecert::spec {

struct PointerType {
  DType dtype = DType::F32;
  /// Empty for global memory.
  std::optional<Location> location{};
  bool operator==(const PointerType&) const = default;
};

struct ViewType {
  DType dtype = DType::F32;
  std::size_t rank = 2;
  /// With leading extents of 1 below rank 5, and `kUnknown` where the type says `?`.
  Dimensions shape{1, 1, 1, 1, 1};
  bool isPartition = false;
  /// Only a memref states its strides.
  std::optional<Dimensions> strideElements{};
  bool operator==(const ViewType&) const = default;
};

using Type = std::variant<DType, PointerType, ViewType, TileType>;

/// An index into `Function::values`.
using ValueId = std::uint32_t;
inline constexpr ValueId kNoValue = ~ValueId{0};

struct ValueInfo {
  std::string name;
  Type type;
  bool operator==(const ValueInfo&) const = default;
};

/// Each kind is followed by its operands.
enum class OpKind : std::uint8_t {
  Constant,
  Arithmetic,
  /// The slots of its form, and the extras of its `Call`.
  Instruction,
  /// Address, valid rows, valid columns; each may be `kNoValue`.
  AllocTile,
  /// Tile, address.
  Assign,
  /// Tile, valid rows, valid columns.
  SetValidShape,
  /// `treshape` or `talias`: source, and the destination unless that is the result.
  Reshape,
  /// `subset`, `tsubview` or `tget_scale_addr`, which place a tile by another: the slots of its
  /// form, but for a destination that is the result.
  Place,
  /// The slots of its form, about which it gives a number, an address or a slot of a pipe.
  Query,
  /// Pointer, shape, strides.
  MakeView,
  /// View, offsets, sizes.
  Partition,
  /// None: its pipes and event are words.
  Sync,
  /// Its numbers. The words are its name and any pipes. These are the buffer tokens, flags with a
  /// computed id, and what concerns other cores but has no form.
  Coordinate,
  /// None: its words are `cube`, `vector` or `rank`, and perhaps which one alone runs its region.
  Section,
  /// Lower bound, upper bound, step, carried values.
  For,
  If,
  While,
  Yield,
  /// Condition, forwarded values.
  Condition,
  Call,
  Return,
};

struct Arithmetic;
struct Operation;

struct Block {
  std::vector<ValueId> arguments;
  std::vector<Operation> operations;
};

struct Operation {
  OpKind kind = OpKind::Instruction;
  std::vector<ValueId> operands{};
  std::vector<ValueId> results{};
  /// The form whose rules apply, if any do.
  const Form* form = nullptr;
  ModeValues modes{};
  const Arithmetic* arithmetic = nullptr;
  Scalar literal{};
  /// A predicate, a callee, a view's layout, or the name, pipes and event of a `Sync`.
  std::vector<std::string> words{};
  std::vector<Block> regions{};
  SourcePosition position{};
};

/// An attribute of a module or function, as written.
struct Attribute {
  std::string name;
  std::string value;
  bool operator==(const Attribute&) const = default;
};

struct Function {
  std::string name;
  std::vector<ValueInfo> values{};
  Block body{};
  std::vector<Type> resultTypes{};
  std::vector<Attribute> attributes{};
  bool isPrivate = false;
  SourcePosition position{};

  ValueId addValue(std::string valueName, const Type& type) {
    values.push_back({std::move(valueName), type});
    return static_cast<ValueId>(values.size() - 1);
  }
  [[nodiscard]] const Type& typeOf(ValueId value) const { return values[value].type; }
  /// `cube` or `vector` if only that kind of core runs it, and otherwise empty.
  [[nodiscard]] std::string_view kindOfCore() const;
};

struct Module {
  std::vector<Attribute> attributes;
  std::vector<Function> functions;
  /// The parser fills it in. A generated program has one function, and no calls.
  std::unordered_map<std::string, std::size_t> indexByName{};

  [[nodiscard]] const Function* findFunction(const std::string& name) const;
  [[nodiscard]] const Function& calleeOf(const Operation& call) const {
    return functions[indexByName.at(call.words[0])];
  }
  /// The value of `pto.target_arch`; empty if there is none.
  [[nodiscard]] std::string targetArch() const;
};

/// Calls `visit` on each operation of a block, nested ones too.
template <class Visit>
void walk(const Block& block, const Visit& visit) {
  for (const Operation& operation : block.operations) {
    visit(operation);
    for (const Block& region : operation.regions) walk(region, visit);
  }
}

DType dtypeOf(const Type& type);

/// The one vector core or rank that a section is for; nothing if it is for all of its kind.
inline std::optional<std::size_t> addresseeOf(const Operation& section) {
  return section.words.size() > 1 ? std::optional<std::size_t>(std::stoul(section.words[1]))
                                  : std::nullopt;
}

/// A pipe between the cube and vector cores of a block.
struct PipeSetUp {
  /// Of the pipe that `aic_initialize_pipe` sets up, which instructions do not name.
  static constexpr std::int64_t kUnnamed = -1;

  std::int64_t number = kUnnamed;
  /// Bit 0 for cube to vector, and bit 1 for the way back.
  std::int64_t directions = 0;
  std::int64_t slotBytes = 0;
  /// In each direction.
  std::int64_t slots = 0;

  /// The words of the `Coordinate` operation that sets it up, and the reverse.
  [[nodiscard]] std::vector<std::string> words() const;
  static std::optional<PipeSetUp> of(const Operation& operation);
};

/// Where assembly writes the output of an instruction that needs company: first, or after a group.
inline std::size_t writtenPlaceOfOutput(const Form& form) {
  return form.slotNamed("group") == 0 ? 1 : 0;
}

/// As much of an instruction's call as the types of its tiles say, which is enough to find its
/// pipe.
Call typedCall(const Operation& operation, const Function& function);

/// For an operation that can be verified and run, but not given to a target.
[[noreturn]] void refuseToWrite(const Operation& operation);

/// The part of a window that lies in its parent's valid region. Any extent may be unknown.
Extent validPartOf(Extent sizes, Extent offsets, Extent parentValid);
/// The type of a `subset`, which the program does not state.
TileType subsetOf(TileType parent, Extent sizes, Extent offsets);

}  // namespace tilecert::spec
