#include <fmt/format.h>

#include <cstdlib>
#include <random>

#include "interpreter/launch.hpp"
#include "interpreter/tests/interleavings.hpp"
#include "spec/assembly/parser.hpp"
#include "spec/tests/catch.hpp"

namespace tilecert::interpreter {
namespace {

using interleavings::Action;
using interleavings::Range;
using Kind = Action::Kind;

constexpr std::array kPipeWords{"PIPE_MTE2", "PIPE_V", "PIPE_MTE3"};
constexpr int kPlaces = 4;
constexpr int kGlobalBase = 1000;

/// A random program, as text and as the actions that the text should amount to. Each tile has two
/// rows of 64 bytes, of which 32 are valid, and starts 32 bytes after the last, so tiles interleave
/// as well as overlap. Windows of global memory do the same.
class Sample {
 public:
  explicit Sample(std::uint32_t seed) : random_(seed) {
    for (int place = 0; place < kPlaces; ++place) {
      text_ += fmt::format(
          "%a{0} = arith.constant {1} : i64  %o{0} = arith.constant {2} : index  "
          "%t{0} = pto.alloc_tile addr = %a{0} : !t  "
          "%w{0} = pto.partition_view %v, offsets = [%r{3}, %o{0}], sizes = [%r2, %c8] : !v -> !w "
          " ",
          place, 32 * place, 8 * (place % 2), place / 2);
    }
    for (int steps = 2 + pick(5); steps > 0; --steps) {
      const int pipe = pick(interleavings::kPipes);
      if (!actions.empty()) synchronise(pipe);
      work(pipe);
    }
    // Now and then a wait comes before its set, or a step is lost.
    if (pick(3) == 0)
      swapSteps(pick(static_cast<int>(actions.size())), pick(static_cast<int>(actions.size())));
    if (pick(6) == 0) {
      actions.erase(actions.begin() + 1);
      lines_.erase(lines_.begin() + 1);
    }
  }

  /// Action n is on line n + 2.
  [[nodiscard]] std::string text() const {
    std::string all = text_;
    for (const std::string& line : lines_) all += "\n" + line;
    return all + "\nreturn }";
  }

  std::vector<Action> actions;

 private:
  int pick(int count) { return static_cast<int>(random_() % count); }
  static std::vector<Range> rangesAt(int place, int base) {
    return {{base + 32 * place, base + 32 * place + 32},
            {base + 32 * place + 64, base + 32 * place + 96}};
  }
  void add(Action action, std::string line) {
    actions.push_back(std::move(action));
    lines_.push_back(std::move(line));
  }
  void swapSteps(int a, int b) {
    std::swap(actions[a], actions[b]);
    std::swap(lines_[a], lines_[b]);
  }

  void synchronise(int pipe) {
    const int from = pick(4) == 0 ? pick(interleavings::kPipes) : actions.back().pipe;
    const int choice = pick(10);
    if (choice == 0) return add({Kind::FullBarrier}, "pto.barrier <PIPE_ALL>");
    if (choice == 1) return;
    if (from == pipe)
      return add({Kind::Barrier, pipe}, fmt::format("pto.barrier <{}>", kPipeWords[pipe]));
    const int id = pick(2);
    const std::string words =
        fmt::format("[<{}>, <{}>, <EVENT_ID{}>]", kPipeWords[from], kPipeWords[pipe], id);
    add({Kind::Set, from, 100 * from + 10 * pipe + id}, "pto.set_flag" + words);
    add({Kind::Wait, pipe, 100 * from + 10 * pipe + id}, "pto.wait_flag" + words);
  }

  void work(int pipe) {
    const int tile = pick(kPlaces);
    const int window = pick(kPlaces);
    const std::vector<Range> onChip = rangesAt(tile, 0);
    const std::vector<Range> global = rangesAt(window, kGlobalBase);
    if (pipe == 0)
      add({Kind::Work, pipe, 0, global, onChip},
          fmt::format("pto.tload ins(%w{} : !w) outs(%t{} : !t)", window, tile));
    if (pipe == 1)
      add({Kind::Work, pipe, 0, onChip, onChip},
          fmt::format("pto.tneg ins(%t{0} : !t) outs(%t{0} : !t)", tile));
    if (pipe == 2)
      add({Kind::Work, pipe, 0, onChip, global},
          fmt::format("pto.tstore ins(%t{} : !t) outs(%w{} : !w)", tile, window));
  }

  std::mt19937 random_;
  std::vector<std::string> lines_;
  std::string text_ =
      "!t = !pto.tile_buf<loc=vec, dtype=f32, rows=2, cols=16, v_row=2, v_col=8, "
      "blayout=row_major, "
      "slayout=none_box, fractal=512, pad=0>  !v = !pto.tensor_view<?x?xf32>  "
      "!w = !pto.partition_tensor_view<2x8xf32>  func.func @sample(%p: !pto.ptr<f32>) {  "
      "%r0 = arith.constant 0 : index  %r1 = arith.constant 1 : index  %r2 = arith.constant 2 : "
      "index  "
      "%c8 = arith.constant 8 : index  %c16 = arith.constant 16 : index  "
      "%v = pto.make_tensor_view %p, shape = [%c8, %c16], strides = [%c16, %r1] : !v  ";
};

/// Each race as the index of the action that met it, and of the one that it met.
interleavings::Outcome outcomeOf(const Sample& sample, std::string_view profile) {
  const spec::Tables& tables = spec::Tables::builtIn();
  const spec::Module module = spec::parse(sample.text(), tables);
  Machine machine(tables.profile(profile), Purpose::Tolerate);
  std::vector<std::uint8_t> bytes(512);
  machine.buffers = {{"p", bytes}};
  const std::vector<spec::Value> arguments{spec::Pointer{}};
  interleavings::Outcome outcome;
  for (const spec::Diagnostic& error :
       run({tables, module, module.functions[0], arguments}, machine)) {
    REQUIRE(error.rule.starts_with("order."));
    outcome.deadlocks |= error.rule == "order.deadlock";
    outcome.leavesFlagSet |= error.rule == "order.left-set";
    if (error.rule != "order.race") continue;
    outcome.races.emplace(error.position.line - 2,
                          std::stoi(error.message.substr(error.message.find("line ") + 5)) - 2);
  }
  return outcome;
}

TEST_CASE("the races and deadlocks are those of all interleavings") {
  const char* wanted = std::getenv("TILECERT_ORDERING_SAMPLES");
  const int samples = wanted == nullptr ? 2000 : std::stoi(wanted);
  std::array<int, 3> cleanRacyStuck{};
  for (int seed = 0; seed < samples; ++seed) {
    const Sample sample(seed);
    const bool isA5 = seed % 2 == 1;
    INFO(sample.text());
    const interleavings::Outcome expected = explore(sample.actions, isA5 ? 1 : -1);
    const interleavings::Outcome found = outcomeOf(sample, isA5 ? "a5" : "a2a3");
    std::set<int> accused;
    for (const auto& [now, earlier] : found.races) {
      REQUIRE(expected.races.contains({std::min(now, earlier), std::max(now, earlier)}));
      accused.insert(now);
    }
    // A pair may hide behind a write that follows its first action, and is then reported with that
    // write.
    for (const auto& [first, second] : expected.races)
      REQUIRE((accused.contains(second) || accused.contains(first)));
    REQUIRE(found.deadlocks == expected.deadlocks);
    REQUIRE(found.leavesFlagSet == (expected.leavesFlagSet && !expected.deadlocks));
    ++cleanRacyStuck[expected.deadlocks ? 2 : static_cast<int>(!expected.races.empty())];
  }
  for (const int count : cleanRacyStuck) CHECK(count > samples / 50);
}

}  // namespace
}  // namespace tilecert::interpreter
