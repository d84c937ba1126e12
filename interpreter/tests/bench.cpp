#include "interpreter/tests/bench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "interpreter/execute.hpp"
#include "interpreter/stepper.hpp"
#include "spec/assembly/parser.hpp"
#include "spec/core/text.hpp"

namespace tilecert::interpreter::tests {
namespace {

using spec::Layout;
using spec::Location;

const spec::Tables& tables() { return spec::Tables::builtIn(); }

template <class Value>
Value required(std::optional<Value> value, std::string_view word) {
  if (!value) throw std::invalid_argument(fmt::format("a test misspells '{}'", word));
  return *value;
}

void parseElement(const std::string& word, Matrix& values, std::int64_t element, Origin undefined) {
  if (word == "?") {
    values.setUndefined(element, undefined);
  } else if (word[0] == 'b') {
    values.setBits(element, std::stoul(std::string(word.rbegin(), word.rend() - 1), nullptr, 2));
    values.setUndefined(element, undefined, 0xffU << (word.size() - 1));
  } else if (isFloat(values.dtype)) {
    values.setBits(element, bitsOfReal(values.dtype, std::stod(word)));
  } else {
    values.setBits(element, std::stoull(word, nullptr, 0));
  }
}

std::string spellElement(const Matrix& values, std::int64_t element) {
  const std::uint64_t bits = values.bits(element);
  if (values.undefinedBy(element) == kDefined) {
    if (isFloat(values.dtype)) return fmt::format("{}", static_cast<float>(values.number(element)));
    return isUnsigned(values.dtype) ? std::to_string(bits)
                                    : std::to_string(integerOfBits(values.dtype, bits));
  }
  if (values.dtype != DType::UI8 || values.undefinedBits[element] == 0xff) return "?";
  std::string text = "b";
  for (int bit = 0; bit < 8; ++bit)
    text += (values.undefinedBits[element] >> bit & 1) != 0 ? '?' : "01"[bits >> bit & 1];
  return text;
}

std::optional<spec::ModeValues> findModes(const spec::Form& form, std::string_view statement) {
  const std::vector<std::string> words = spec::split(statement);
  spec::ModeValues values{};
  for (const std::string& word : std::span(words).subspan(1)) {
    const std::vector<std::string> parts = spec::split(word, '=');
    const auto mode = std::ranges::find(form.modes, parts[0], &spec::Mode::name);
    if (mode == form.modes.end()) return std::nullopt;
    const auto value = std::ranges::find((*mode)->values, parts.at(1));
    if (value == (*mode)->values.end()) return std::nullopt;
    values[mode - form.modes.begin()] = value - (*mode)->values.begin();
  }
  return values;
}

Extent parseExtent(const std::string& text) {
  return {std::stoll(text), std::stoll(text.substr(text.find('x') + 1))};
}

void describeTile(const std::string& word, spec::Tile& tile) {
  const std::string value = word.substr(word.find('=') + 1);
  if (word.starts_with("valid=")) {
    tile.valid = parseExtent(value);
  } else if (word.starts_with("capacity=")) {
    tile.type.capacity = parseExtent(value);
  } else if (word.starts_with("address=")) {
    tile.addressBytes = std::stoll(value);
  } else if (const auto layout = spec::named<Layout>(word)) {
    tile.type.layout = *layout;
  } else if (const auto pad = spec::named<spec::Pad>(word)) {
    tile.type.pad = *pad;
  } else if (word != "view") {
    const Location location = tile.type.location = required(spec::named<Location>(word), word);
    if (location == Location::Left || location == Location::Acc) tile.type.layout = Layout::NZ;
    if (location == Location::Right) tile.type.layout = Layout::ZN;
    if (location == Location::Acc) tile.type.fractalBytes = 1024;
    if (location == Location::Bias) tile.type.capacity.rows = 1;
  }
}

}  // namespace

Matrix parseMatrix(DType type, std::string_view text, Origin undefined) {
  const std::vector<std::string> rows = spec::split(text, ';');
  Matrix values(type, {std::ssize(rows), rows.empty() ? 0 : std::ssize(spec::split(rows[0]))});
  std::int64_t element = 0;
  for (const std::string& row : rows) {
    const std::vector<std::string> words = spec::split(row);
    if (std::ssize(words) != values.extent.cols) throw std::invalid_argument("ragged row " + row);
    for (const std::string& word : words) parseElement(word, values, element++, undefined);
  }
  return values;
}

std::string spell(const Matrix& values) {
  std::string text;
  for (std::int64_t element = 0; element < values.size(); ++element) {
    if (element > 0) text += element % values.extent.cols == 0 ? "; " : " ";
    text += spellElement(values, element);
  }
  return text;
}

spec::Diagnostic faultOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const spec::ProgramError& error) {
    return error.diagnostic();
  }
  return {};
}

bool takes(const spec::Form& form, std::string_view statement,
           const std::vector<spec::Operand>& operands) {
  const auto fits = [](const spec::Slot& slot, const spec::Operand& operand) {
    return (slot.role == spec::Role::Scalar) == std::holds_alternative<spec::Scalar>(operand) &&
           (slot.role == spec::Role::View) == std::holds_alternative<spec::View>(operand);
  };
  return form.modelled && findModes(form, statement) &&
         std::ranges::equal(form.slots, operands, fits);
}

spec::ModeValues modesOf(const spec::Form& form, std::string_view statement) {
  return required(findModes(form, statement), statement);
}

spec::Call callOf(std::string_view statement, std::vector<spec::Operand> operands) {
  for (const spec::Form* form : tables().instruction(spec::split(statement)[0]).forms) {
    if (takes(*form, statement, operands))
      return {form, std::move(operands), modesOf(*form, statement)};
  }
  throw std::invalid_argument(fmt::format("no form of '{}' takes these operands", statement));
}

Bench::Bench(std::string_view profile, Purpose purpose)
    : machine(tables().profile(profile), purpose) {}

Origin Bench::neverWritten() {
  return machine.origin(tables().instruction("alloc_tile"), {}, Reason::NeverWritten);
}

std::size_t Bench::buffer(const Matrix& contents) {
  machine.buffers.push_back({"buffer", memory_.emplace_back(contents.bytes)});
  return machine.buffers.size() - 1;
}

spec::View Bench::viewOf(const Matrix& values, Layout layout) {
  const auto [rows, cols] = values.extent;
  const bool byColumns = layout == Layout::DN;
  return {.dtype = values.dtype,
          .layout = layout,
          .shape = {1, 1, 1, rows, cols},
          .strideElements = {0, 0, 0, byColumns ? 1 : cols, byColumns ? rows : 1},
          .buffer = buffer(byColumns ? transposed(values) : values)};
}

spec::Operand Bench::operand(std::string_view text) {
  const std::vector<std::string> parts = spec::split(text, ':');
  const std::vector<std::string> words = spec::split(parts[0]);
  const DType type = required(spec::named<DType>(words[0]), words[0]);
  const Matrix values = parseMatrix(type, parts.size() > 1 ? parts[1] : "", neverWritten());
  if (words.back() == "scalar")
    return spec::Scalar{type, true, integerOfBits(type, values.bits(0)), values.number(0)};

  spec::Tile made{{.dtype = type, .capacity = {32, 32}}, values.extent, nextAddressBytes_};
  for (const std::string& word : std::span(words).subspan(1)) describeTile(word, made);
  if (std::ranges::count(words, "view") > 0) return viewOf(values, made.type.layout);
  made.type.valid = made.valid;
  made.type = machine.profile().normalised(made.type);
  nextAddressBytes_ += made.type.sizeBytes();
  if (values.size() > 0) write(made, values);
  return made;
}

void Bench::run(std::string_view statement, std::vector<spec::Operand> operands) {
  execute(callOf(statement, std::move(operands)), {++line_, 1}, machine);
}

std::string Bench::runProgram(std::string_view body, std::string_view otherFunctions) {
  std::string text =
      "!tile = !pto.tile_buf<vec, 4x8xf32, valid=2x3> !view = !pto.tensor_view<2x3xf32> "
      "func.func @main(%in: !pto.ptr<f32>, %out: !pto.ptr<f32>) { "
      "%source = pto.make_tensor_view %in, shape = [2, 3], strides = [10, 1] : !view "
      "%result = pto.make_tensor_view %out, shape = [2, 3], strides = [3, 1] : !view ";
  text += fmt::format("{}\nreturn\n}}\n{}", body.substr(body.starts_with('\n') ? 1 : 0),
                      otherFunctions);
  const spec::Module module = spec::parse(text, tables());
  Matrix input(DType::F32, {1, 100});
  for (int n = 0; n < input.size(); ++n) input.setBits(n, bitsOfReal(DType::F32, n));
  const spec::View result = view("f32 view: 0 0 0; 0 0 0");
  const std::vector<spec::Value> arguments{spec::Pointer{buffer(input)},
                                           spec::Pointer{result.buffer}};
  Stepper(module, module.functions[0], arguments, machine).run();
  return show(result);
}

void Bench::write(const spec::Tile& tile, const Matrix& values) {
  machine.storageOf(tile).write(tile, values);
}

Matrix Bench::read(const spec::Tile& tile, Extent region) {
  return machine.storageOf(tile).read(tile, region, [this] { return neverWritten(); });
}

Matrix Bench::contentsOf(std::size_t buffer, DType type) const {
  const std::span<std::uint8_t> bytes = machine.buffers[buffer].bytes;
  Matrix contents(type, {1, std::ssize(bytes) / bytesOf(type)});
  std::ranges::copy(bytes, contents.bytes.begin());
  return contents;
}

std::string Bench::show(const spec::Operand& operand) {
  if (const auto* shown = std::get_if<spec::Tile>(&operand))
    return spell(read(*shown, shown->valid));
  const auto& shown = std::get<spec::View>(operand);
  return spell(gathered(contentsOf(shown.buffer, shown.dtype), shown.extent(),
                        [&](std::int64_t i, std::int64_t j) {
                          return i * shown.strideElements[3] + j * shown.strideElements[4];
                        }));
}

}  // namespace tilecert::interpreter::tests
