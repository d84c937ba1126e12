#include "targets/cxx/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "spec/program/arithmetic.hpp"

namespace tilecert::targets::cxx {
namespace {

using spec::DType;
using Spellings = std::map<std::string_view, std::string_view>;

std::string upperCase(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), [](unsigned char c) { return std::toupper(c); });
  return result;
}

std::string precisionArgument(const spec::Call& call) {
  static const Spellings algorithms{
      {"tdiv", "Div"}, {"tdivs", "Div"}, {"texp", "Exp"}, {"tlog", "Log"},   {"trecip", "Recip"},
      {"tpow", "Pow"}, {"tpows", "Pow"}, {"trem", "Rem"}, {"trems", "RemS"}, {"tfmods", "FmodS"}};
  return fmt::format("{}Algorithm::{}", algorithms.at(call.mnemonic()),
                     call.mode("precision") == "high" ? "HIGH_PRECISION" : "DEFAULT");
}

std::vector<std::string> inIntrinsicOrder(const spec::Form& form,
                                          std::vector<std::string> operands) {
  if (form.intrinsicOrder.empty()) {
    std::ranges::rotate(
        operands, operands.end() - std::ranges::count(form.slots, true, &spec::Slot::isOutput));
    return operands;
  }
  std::vector<std::string> ordered(operands.size());
  std::ranges::transform(form.intrinsicOrder, ordered.begin(), [&](const std::string& slot) {
    return operands.at(form.slotNamed(slot).value_or(operands.size()));
  });
  return ordered;
}

/// The modes that are template arguments. Where a program omits them, the kernel does if it may.
std::vector<std::string> templateArguments(const spec::Call& call,
                                           const std::vector<std::string>& operands) {
  const auto typeOf = [&](std::size_t index) {
    return fmt::format("decltype({})", operands[index]);
  };
  if (call.mnemonic() == "ttri") return {typeOf(0), std::string(call.mode("upperOrLower"))};
  if (call.mnemonic() == "tci") {
    std::vector<std::string> arguments{typeOf(0), typeOf(0) + "::DType",
                                       call.mode("descending") == "true" ? "1" : "0"};
    if (call.has("tmp")) arguments.insert(arguments.begin() + 1, typeOf(2));
    return arguments;
  }
  if (std::ranges::none_of(call.modes, [](const auto& given) { return given.has_value(); }))
    return {};
  if (!call.mode("precision").empty()) return {precisionArgument(call)};
  if (call.mode("reluPreMode").empty()) return {};
  const std::string relu =
      call.mode("reluPreMode") == "normal_relu" ? "ReluPreMode::NormalRelu" : "ReluPreMode::NoRelu";
  // The forms with a ReLU are for accumulators, so they are named only where one is wanted.
  const bool rectifies = call.mode("reluPreMode") == "normal_relu";
  if (call.mnemonic() == "tmov")
    return rectifies ? std::vector{typeOf(0), typeOf(1), relu} : std::vector<std::string>{};
  std::vector<std::string> arguments{
      typeOf(1), typeOf(0),
      call.mode("atomicType") == "atomic_add" ? "AtomicType::AtomicAdd" : "AtomicType::AtomicNone"};
  if (rectifies) arguments.push_back(relu);
  return arguments;
}

}  // namespace

std::string typeName(DType dtype) {
  return std::array{"float",    "half",     "bfloat16_t", "int8_t",   "uint8_t",
                    "int16_t",  "uint16_t", "int32_t",    "uint32_t", "int64_t",
                    "uint64_t", "bool",     "int64_t"}[static_cast<std::size_t>(dtype)];
}

std::string typeName(const spec::TileType& type) {
  const auto capitalised = [](std::string_view word) {
    return upperCase(word.substr(0, 1)).append(word.substr(1));
  };
  const auto extent = [](std::int64_t valid) { return valid == spec::kUnknown ? -1 : valid; };
  std::string inner = "NoneBox";
  if (isBoxed(type.layout)) inner = isInnerRowMajor(type.layout) ? "RowMajor" : "ColMajor";
  // Each parameter from the fifth on, and whether it differs from its default.
  const std::array<std::pair<std::string, bool>, 5> parameters{
      {{isOuterRowMajor(type.layout) ? "BLayout::RowMajor" : "BLayout::ColMajor",
        !isOuterRowMajor(type.layout)},
       {fmt::format("{}, {}", extent(type.valid.rows), extent(type.valid.cols)),
        type.valid != type.capacity},
       {"SLayout::" + inner, isBoxed(type.layout)},
       {std::to_string(type.fractalBytes), type.fractalBytes != 512},
       {"PadValue::" + capitalised(nameOf(type.pad)), type.pad != spec::Pad::Null}}};
  std::string text =
      fmt::format("Tile<TileType::{}, {}, {}, {}", capitalised(nameOf(type.location)),
                  typeName(type.dtype), type.capacity.rows, type.capacity.cols);
  std::string defaults;
  for (const auto& [parameter, differs] : parameters) {
    defaults += ", " + parameter;
    if (differs) text += std::exchange(defaults, "");
  }
  return text + ">";
}

std::string literal(const spec::Scalar& scalar) {
  if (scalar.dtype == DType::UI64)
    return fmt::format("{}ULL", static_cast<std::uint64_t>(scalar.integer));
  if (!isFloat(scalar.dtype))
    return scalar.integer == INT64_MIN
               ? "INT64_MIN"
               : fmt::format(fmt::runtime(scalar.integer < 0 ? "({})" : "{}"), scalar.integer);
  std::string value = fmt::format("{:#}f", static_cast<float>(scalar.real));
  if (std::isnan(scalar.real)) value = "__builtin_nanf(\"\")";
  if (std::isinf(static_cast<float>(scalar.real)))
    value = scalar.real < 0 ? "-__builtin_inff()" : "__builtin_inff()";
  return fmt::format("{}({})", typeName(scalar.dtype), value);
}

std::string intrinsicCall(const spec::Operation& operation, std::vector<std::string> operands) {
  const spec::Call call{operation.form, {}, operation.modes};
  operands = inIntrinsicOrder(*operation.form, std::move(operands));
  const std::vector<std::string> explicitArguments = templateArguments(call, operands);
  if (const auto mode = call.mode("rmode"); !mode.empty())
    operands.push_back(fmt::format("RoundMode::CAST_{}", mode));
  if (const auto mode = call.mode("sat_mode"); !mode.empty())
    operands.push_back(fmt::format("SaturationMode::{}", mode));
  if (const auto mode = call.mode("cmpMode"); !mode.empty())
    operands.push_back("CmpMode::" + upperCase(mode));
  if (const auto mode = call.mode("isBinary"); !mode.empty()) operands.emplace_back(mode);
  return fmt::format(
      "{}{}({});", upperCase(call.mnemonic()),
      explicitArguments.empty() ? "" : fmt::format("<{}>", fmt::join(explicitArguments, ", ")),
      fmt::join(operands, ", "));
}

std::string arithmeticExpression(const spec::Operation& operation, DType operandType,
                                 const std::vector<std::string>& operands) {
  static const Spellings operators{
      {"add", "{0} + {1}"},
      {"sub", "{0} - {1}"},
      {"mul", "{0} * {1}"},
      {"div", "{0} / {1}"},
      {"rem", "{0} % {1}"},
      {"floordiv", "{0} / {1} - ({0} % {1} != 0 && ({0} < 0) != ({1} < 0))"},
      {"ceildiv", "{0} / {1} + ({0} % {1} != 0 && ({0} < 0) == ({1} < 0))"},
      {"min", "{0} < {1} ? {0} : {1}"},
      {"max", "{0} < {1} ? {1} : {0}"},
      {"and", "{0} & {1}"},
      {"or", "{0} | {1}"},
      {"xor", "{0} ^ {1}"},
      {"shl", "{0} << {1}"},
      {"shr", "{0} >> {1}"},
      {"neg", "-{0}"},
      {"eq", "{0} == {1}"},
      {"ne", "{0} != {1}"},
      {"lt", "{0} < {1}"},
      {"le", "{0} <= {1}"},
      {"gt", "{0} > {1}"},
      {"ge", "{0} >= {1}"},
      {"rd", "{0} == {0} && {1} == {1}"},
      {"no", "false"}};
  const spec::Arithmetic& arithmetic = *operation.arithmetic;
  const bool compares = arithmetic.shape == spec::ArithmeticShape::Compare;
  // arith spells signedness into each name, as in `divui` and `ult`.
  std::string_view stem = compares ? std::string_view(operation.words[0]) : arithmetic.name;
  const bool isUnsignedOperation =
      !arithmetic.takesFloats && (compares ? stem.starts_with('u') : stem.ends_with("ui"));
  const auto operand = [&](const std::string& value) {
    if (arithmetic.takesFloats)
      return operandType == DType::F32 ? value : fmt::format("float({})", value);
    if (operandType == DType::I1)
      return isUnsignedOperation ? value : fmt::format("(-int({}))", value);
    return isUnsignedOperation ? fmt::format("uint{}_t({})", bitsOf(operandType), value) : value;
  };
  const std::string a = operand(operands.front());
  const std::string b = operand(operands.back());
  if (arithmetic.shape == spec::ArithmeticShape::Cast)
    return arithmetic.givesFloat ? fmt::format("float({})", a) : a;
  stem = compares
             ? stem.substr(stem.size() - 2)
             : stem.substr(0, stem.size() - (stem.ends_with("si") || stem.ends_with("ui") ? 2 : 1));
  std::string text = fmt::format(fmt::runtime(operators.at(stem)), a, b);
  if (!compares || !arithmetic.takesFloats) return text;
  const std::string ordered = fmt::format("({0} == {0} && {1} == {1})", a, b);
  return fmt::format("{}{} {} ({})", operation.words[0][0] == 'o' ? "" : "!", ordered,
                     operation.words[0][0] == 'o' ? "&&" : "||", text);
}

std::string syncCall(const std::vector<std::string>& words) {
  static const Spellings pipes{
      {"TLOAD", "PIPE_MTE2"},    {"TSTORE_ACC", "PIPE_FIX"},  {"TSTORE_VEC", "PIPE_MTE3"},
      {"TMOV_M2L", "PIPE_MTE1"}, {"TMOV_M2S", "PIPE_FIX"},    {"TMOV_M2B", "PIPE_MTE1"},
      {"TMOV_M2V", "PIPE_V"},    {"TMOV_V2M", "PIPE_FIX"},    {"TMATMUL", "PIPE_M"},
      {"TVEC", "PIPE_V"},        {"TVECWAIT_EVENT", "PIPE_V"}};
  std::vector<std::string_view> arguments;
  for (const std::string& word : std::span(words).subspan(1))
    arguments.push_back(pipes.contains(word) ? pipes.at(word) : word);
  std::string_view name = words[0].starts_with("wait") ? "wait_flag" : "set_flag";
  if (words[0].starts_with("barrier")) name = "pipe_barrier";
  return fmt::format("{}({});", name, fmt::join(arguments, ", "));
}

}  // namespace tilecert::targets::cxx
