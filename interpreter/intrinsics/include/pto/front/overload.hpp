#pragma once

#include <initializer_list>

#include "pto/events.hpp"
#include "pto/front/operands.hpp"

namespace tilecert::spec {
struct Form;
}

namespace pto::front {

using Output = Located<AnyTile>;
using Input = const AnyTile&;

/// An operand, or the number of a mode's value.
struct Argument {
  const AnyTile* tile = nullptr;
  const AnyTensor* tensor = nullptr;
  const Scalar* scalar = nullptr;
  int mode = 0;

  Argument(const AnyTile& given) : tile(&given) {}
  Argument(const AnyTensor& given) : tensor(&given) {}
  Argument(const Scalar& given) : scalar(&given) {}
  template <class Operand>
  Argument(const Located<Operand>& given) : Argument(given.operand) {}
  template <class Mode>
    requires std::is_enum_v<Mode> || std::is_same_v<Mode, bool>
  Argument(Mode given) : mode(static_cast<int>(given)) {}
};

/// One overload of an intrinsic, bound to its form in spec/tables/forms.csv.
class Overload {
 public:
  /// `parameters` names the form's outputs, then its inputs, then any of its modes.
  Overload(const char* mnemonic, const char* parameters);

  /// Checks and executes the call. A fault is printed, and aborts the process.
  RecordEvent operator()(const Site& site, std::initializer_list<Argument> arguments) const;

  /// Null if tilecert does not model it.
  [[nodiscard]] const tilecert::spec::Form* form() const { return form_; }

 private:
  const char* mnemonic_;
  const tilecert::spec::Form* form_ = nullptr;
  /// For each argument, the index of its slot or mode in the form.
  std::array<std::uint8_t, 8> indices_{};
};

// These change what a tile describes, and move no data.
void assign(const Output& tile, std::int64_t addressBytes);
void reshape(const Output& dst, Input src);
AnyTile withPad(Input tile, PadValue pad);

}  // namespace pto::front
