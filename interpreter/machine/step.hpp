#pragma once

#include "interpreter/machine/machine.hpp"

namespace tilecert::interpreter {

/// The interpreter's values, and the others that a target may give.
struct Result {
  Matrix values;
  Latitude latitude{};
};

/// One legal call on a machine, as an instruction's function sees it: operands go in and out by
/// name and logical index, and layouts, bounds and definedness are dealt with here.
class Step {
 public:
  Step(const spec::Call& call, spec::SourcePosition position, Machine& machine)
      : call_(call), position_(position), machine_(machine) {}

  [[nodiscard]] const spec::Call& call() const { return call_; }
  [[nodiscard]] const spec::Profile& profile() const { return machine_.profile(); }
  [[nodiscard]] Extent valid(std::string_view tile) const { return call_.tile(tile).valid; }
  [[nodiscard]] DType dtype(std::string_view operand) const {
    return dtypeOf(call_.operand(operand));
  }
  [[nodiscard]] spec::Accuracy accuracy(DType type) const;
  [[nodiscard]] StepRounding stepRounding(DType type) const;

  /// The top left of a tile. What lies past its valid region is undefined.
  Matrix read(std::string_view tile, Extent region);
  Matrix read(std::string_view tile) { return read(tile, valid(tile)); }
  /// The first bytes of each row of a mask, whatever its valid region says.
  Matrix readMask(std::string_view mask, Extent bytes);
  /// A scalar operand, converted to `type` and repeated.
  [[nodiscard]] Matrix scalar(std::string_view operand, DType type, Extent extent) const;
  [[nodiscard]] Latitude latitudeOf(std::string_view tile) const {
    return machine_.latitudeOf(call_.tile(tile));
  }

  /// Writes the top left of a tile. The rest of it becomes undefined.
  void write(std::string_view tile, Result result);
  void invalidate(std::string_view tile, Reason reason);

  void checkBounds(std::string_view view) const;
  [[nodiscard]] Matrix load(std::string_view view) const;
  void store(std::string_view view, Result result);

  [[nodiscard]] Origin origin(Reason reason) const {
    return machine_.origin(*call_.form->instruction, position_, reason);
  }

 private:
  [[nodiscard]] const spec::View& viewNamed(std::string_view name) const {
    return std::get<spec::View>(call_.operand(name));
  }
  Matrix readStored(const spec::Tile& tile, Extent region);

  const spec::Call& call_;
  spec::SourcePosition position_;
  Machine& machine_;
};

}  // namespace tilecert::interpreter
