#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>
#include <set>
#include <utility>

#include "conformance/cases/buffers.hpp"
#include "conformance/sequences/sequence.hpp"
#include "spec/assembly/parser.hpp"
#include "spec/assembly/types.hpp"

namespace tilecert::conformance {
namespace {

using spec::DType;
using spec::Extent;
using spec::Layout;
using spec::Location;

/// Writes a sequence as assembly.
class Writer {
 public:
  Writer(const Sequence& sequence, const spec::Profile& profile)
      : sequence_(sequence), profile_(profile), sides_(sequence.isDoubled ? 2 : 1) {}

  /// All of the input or the output: a band of rows for each turn, and of columns for each access.
  [[nodiscard]] spec::View tensor(bool isOutput) const {
    const auto accesses =
        std::ranges::count(sequence_.steps, isOutput ? "tstore" : "tload", &SequenceStep::word);
    const std::int64_t cols = std::max<std::int64_t>(accesses, 1) * sides_ * sequence_.extent.cols;
    const bool multiplies = std::ranges::count(sequence_.steps, "tmatmul", &SequenceStep::word) > 0;
    return {isOutput && multiplies ? DType::F32 : sequence_.dtype,
            Layout::ND,
            {1, 1, 1, sequence_.turns * sequence_.extent.rows, cols},
            {0, 0, 0, cols, 1}};
  }

  std::string write() {
    for (const bool isOutput : {false, true}) {
      const spec::View view = tensor(isOutput);
      // A constant is defined at its first use, and compilers evaluate arguments in other orders.
      const std::string one = constant(1);
      const std::string cols = constant(view.shape[4]);
      before_ += fmt::format(
          "%{0}s = pto.make_tensor_view %{0}, shape = [{1}, {2}], strides = [{2}, {3}] {{layout = "
          "#pto.layout<nd>}} : !pto.tensor_view<?x?x{4}>\n",
          isOutput ? "out" : "in", constant(view.shape[3]), cols, one, nameOf(view.dtype));
    }
    body_ = fmt::format("%top = arith.muli %turn, {} : index\n", constant(sequence_.extent.rows));
    if (sequence_.dwindles)
      body_ +=
          fmt::format("%rows = arith.subi {}, %turn : index\n", constant(sequence_.extent.rows));
    for (side_ = 0; side_ < sides_; ++side_) {
      for (const SequenceStep& step : sequence_.steps)
        step.synchronises() ? synchronise(step) : instruction(step);
      body_ += std::exchange(endOfSide_, {});
    }
    const std::string turns = constant(sequence_.turns);
    const std::string bounds = fmt::format("{} to {} step %c1", constant(0), turns);
    return fmt::format(
        "module attributes {{pto.target_arch = \"{}\"}} {{ func.func @sequence(%in: !pto.ptr<{}>, "
        "%out: !pto.ptr<{}>) {{\n"
        "{}{}scf.for %turn = {} {{\n{}}}\n{}return }} }}",
        profile_.name, nameOf(sequence_.dtype), nameOf(tensor(true).dtype), constants_, before_,
        bounds, body_, after_);
  }

 private:
  /// A value, and its type.
  using Typed = std::pair<std::string, std::string>;

  std::string constant(std::int64_t value, std::string_view type = "index") {
    std::string name = fmt::format("%{}{}", type == "index" ? "c" : "at", value);
    if (defined_.insert(name).second)
      constants_ += fmt::format("{} = arith.constant {} : {}\n", name, value, type);
    return name;
  }

  [[nodiscard]] spec::TileType typeOf(std::string_view tile) const {
    const auto [rows, cols] = sequence_.extent;
    spec::TileType type{Location::Vec,
                        sequence_.dtype,
                        {rows, spec::roundUp(cols, blockElements(sequence_.dtype))},
                        {sequence_.dwindles ? spec::kUnknown : rows, cols}};
    if (tile.starts_with('v')) return type;
    type.location = spec::named<Location>(tile).value_or(Location::Mat);
    type.layout = type.location == Location::Right ? Layout::ZN : Layout::NZ;
    if (type.location == Location::Acc) {
      type.dtype = DType::F32;
      type.fractalBytes = 1024;
    }
    return profile_.normalised(type);
  }

  Typed tile(const std::string& word) {
    const spec::TileType type = typeOf(word);
    const std::int64_t place = (word.size() == 2 ? word[1] - '0' : 0) * sides_ + side_;
    Typed made{fmt::format("%{}_{}", word, side_), spell(spec::Type(type))};
    if (!defined_.insert(made.first).second) return made;
    const std::string address = constant(place * type.sizeBytes(), "i64");
    (sequence_.dwindles ? body_ : before_) +=
        fmt::format("{} = pto.alloc_tile addr = {}{} : {}\n", made.first, address,
                    sequence_.dwindles ? " valid_row = %rows" : "", made.second);
    return made;
  }

  Typed window(bool isOutput) {
    const std::int64_t number = windows_[isOutput ? 1 : 0]++;
    const auto [rows, cols] = sequence_.extent;
    const std::string_view dtype = nameOf(tensor(isOutput).dtype);
    Typed made{fmt::format("%{}{}", isOutput ? "to" : "from", number),
               fmt::format("!pto.partition_tensor_view<{}x{}x{}>",
                           sequence_.dwindles ? "?" : std::to_string(rows), cols, dtype)};
    const std::string left = constant(number * cols);
    const std::string height = sequence_.dwindles ? "%rows" : constant(rows);
    body_ += fmt::format(
        "{} = pto.partition_view %{}s, offsets = [%top, {}], sizes = [{}, {}] : "
        "!pto.tensor_view<?x?x{}> -> {}\n",
        made.first, isOutput ? "out" : "in", left, height, constant(cols), dtype, made.second);
    return made;
  }

  void instruction(const SequenceStep& step) {
    std::vector<Typed> operands;
    if (step.word == "tstore") operands.push_back(window(true));
    for (const std::string& word : step.operands) operands.push_back(tile(word));
    if (step.word == "tload") operands.push_back(window(false));
    const auto sources = std::span(operands).subspan(1);
    body_ += fmt::format("pto.{} ins({} : {}) outs({} : {})\n", step.word,
                         fmt::join(std::views::keys(sources), ", "),
                         fmt::join(std::views::values(sources), ", "), operands[0].first,
                         operands[0].second);
  }

  void synchronise(const SequenceStep& step) {
    const std::string flag =
        fmt::format("_flag[<PIPE_{}>, <PIPE_{}>, <EVENT_ID{}>]\n", step.operands.front(),
                    step.operands.back(), step.word == "claim" ? 1 + side_ : 0);
    if (step.word == "barrier") {
      body_ += fmt::format("pto.barrier <PIPE_{}>\n", step.operands[0]);
    } else if (step.word == "flag") {
      body_ += "pto.set" + flag + "pto.wait" + flag;
    } else {
      for (std::string* part : {&before_, &endOfSide_}) *part += "pto.set" + flag;
      for (std::string* part : {&body_, &after_}) *part += "pto.wait" + flag;
    }
  }

  const Sequence& sequence_;
  const spec::Profile& profile_;
  std::int64_t sides_;
  std::int64_t side_ = 0;
  std::array<std::int64_t, 2> windows_{};
  std::set<std::string> defined_;
  std::string constants_;
  std::string before_;
  std::string body_;
  std::string endOfSide_;
  std::string after_;
};

}  // namespace

Harness harnessOf(const Sequence& sequence, const Case& tuple) {
  Writer writer(sequence, *tuple.profile);
  Harness harness;
  try {
    harness.program = spec::parse(writer.write(), *tuple.tables);
  } catch (const spec::ProgramError& error) {
    throw Unobservable(error.what());
  }
  for (const bool isOutput : {false, true}) {
    const spec::View view = writer.tensor(isOutput);
    const auto buffer = [view, isOutput](const Case& run) {
      const ValueStream values(run.flavour, view.dtype, run.seed, isOutput ? 1 : 0, 1);
      return makeBuffer(view, isOutput ? nullptr : &view, values);
    };
    harness.parameters.push_back(
        {buffer, [view](const Case&) { return view; }, isOutput, !isOutput});
  }
  return harness;
}

}  // namespace tilecert::conformance
