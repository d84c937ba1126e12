// The operations by which pipes and cores wait for each other.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "spec/assembly/body_parser.hpp"
#include "spec/core/text.hpp"

namespace tilecert::spec {
namespace {

constexpr auto kPipes = std::to_array<std::string_view>(
    {"PIPE_S", "PIPE_V", "PIPE_M", "PIPE_MTE1", "PIPE_MTE2", "PIPE_MTE3", "PIPE_FIX", "PIPE_ALL"});
constexpr auto kEventSources = std::to_array<std::string_view>(
    {"TLOAD", "TSTORE_ACC", "TSTORE_VEC", "TMOV_M2L", "TMOV_M2S", "TMOV_M2B", "TMOV_M2V",
     "TMOV_V2M", "TMATMUL", "TVEC", "TVECWAIT_EVENT"});
constexpr auto kEvents =
    std::to_array<std::string_view>({"EVENT_ID0", "EVENT_ID1", "EVENT_ID2", "EVENT_ID3",
                                     "EVENT_ID4", "EVENT_ID5", "EVENT_ID6", "EVENT_ID7"});

/// `<PIPE_V>`, `#pto.pipe<PIPE_V>` or `"PIPE_V"`.
std::string parseSyncWord(Cursor& cursor, Words words) {
  const Cursor start = cursor;
  if (cursor.accept("#")) cursor.word("an attribute");
  const bool bracketed = cursor.accept("<");
  const std::string_view word = cursor.wordOrString("a pipe or an event");
  if (bracketed) cursor.expect(">");
  if (std::ranges::count(words, word) == 0) {
    start.expected(fmt::format("one of {}", fmt::join(words, ", ")), "structure.attribute");
  }
  return std::string(word);
}

/// A suffix says where the data comes from and goes, as in `TMOV_M2L`.
std::optional<std::string_view> pipeOfOp(const std::string& name, const Tables& tables) {
  constexpr auto kByPattern =
      std::to_array<std::pair<const char*, std::string_view>>({{"scalar", "S"},
                                                               {"vector", "V"},
                                                               {"t*_m2[lrb]*", "MTE1"},
                                                               {"t*_[av]2m", "FIX"},
                                                               {"t*_a2v", "FIX"},
                                                               {"t*_m2s", "FIX"},
                                                               {"tstore_acc", "FIX"},
                                                               {"tstore_mat", "MTE3"},
                                                               {"*_mat", "MTE2"}});
  for (const auto& [pattern, pipe] : kByPattern) {
    if (matchesGlob(pattern, name)) return pipe;
  }
  const Instruction* named = tables.findInstruction(name);
  if (named == nullptr) named = tables.findInstruction(name.substr(0, name.find('_')));
  if (named == nullptr || !named->modelled()) return std::nullopt;
  return tables.pipeOf({named->forms.front()});
}

/// An operation that takes only pipes and numbers, and how many of each it needs.
struct Signature {
  std::string_view name;
  std::size_t pipes;
  std::size_t numbers;
};
constexpr auto kSignals = std::to_array<Signature>({{"set_flag_dyn", 2, 1},
                                                    {"wait_flag_dyn", 2, 1},
                                                    {"get_buf", 1, 1},
                                                    {"rls_buf", 1, 1},
                                                    {"sync_set", 1, 1},
                                                    {"sync_wait", 1, 1},
                                                    {"set_cross_core", 0, 2},
                                                    {"wait_flag_dev", 0, 1},
                                                    {"set_intra_block", 1, 1},
                                                    {"wait_intra_core", 1, 1}});

std::int64_t numberNamed(const std::vector<Attribute>& attributes, std::string_view name,
                         std::int64_t limit, SourcePosition position) {
  const auto found = std::ranges::find(attributes, name, &Attribute::name);
  const std::string value = found == attributes.end() ? "nothing" : found->value;
  const auto number =
      parseNumber<std::int64_t>(trimmed(std::string_view(value).substr(0, value.find(':'))));
  if (!number || *number < 0 || *number > limit)
    fail(position, "structure.attribute",
         fmt::format("expected {} to be 0 to {}, found {}", name, limit, value));
  return *number;
}

void requireOnly(const std::vector<Attribute>& attributes,
                 std::initializer_list<std::string_view> known, SourcePosition position) {
  for (const Attribute& attribute : attributes) {
    if (std::ranges::count(known, attribute.name) == 0)
      throw NotModelled(position,
                        fmt::format("the attribute {} is not modelled here", attribute.name));
  }
}

}  // namespace

/// `tsync.op #pto.op<TADD>`, `tsync {pipe = ...}`, or `tsync` with the values to wait for.
void BodyParser::parseEventWait(Operation& operation) {
  if (cursor_.accept("#pto.op<")) {
    const Cursor atName = cursor_;
    const std::optional<std::string_view> pipe =
        pipeOfOp(lowerCase(cursor_.word("an instruction")), tables_);
    if (!pipe) atName.expected("an instruction", "structure.attribute");
    if (*pipe != "ALL")
      statement_.attributes = {{"pipe", std::string(pipe->empty() ? "S" : *pipe)}};
    statement_.name = "tsync";
    cursor_.expect(">");
  } else if (cursor_.acceptWord("ins")) {
    cursor_.expect("(");
    parseTypedValues();
    cursor_.expect(")");
  }
  collectAttributes();
  readModes(operation);
}

void BodyParser::parseSync(std::string_view name, Operation& operation) {
  operation.kind = OpKind::Sync;
  const Words sources =
      name.ends_with("_flag") || name == "barrier" ? Words(kPipes) : Words(kEventSources);
  const bool bracketed = cursor_.accept("[");
  operation.words = {std::string(name), parseSyncWord(cursor_, sources)};
  if (!name.starts_with("barrier")) {
    for (const Words words : {sources, Words(kEvents)}) {
      cursor_.expect(",");
      operation.words.push_back(parseSyncWord(cursor_, words));
    }
  }
  if (bracketed) cursor_.expect("]");
}

/// The assembler and the manual put the pipes and the numbers in different orders.
void BodyParser::parseSignal(std::size_t pipes, std::size_t numbers, Operation& operation) {
  const bool bracketed = cursor_.accept("[");
  do {
    if (cursor_.peek() == '%' || cursor_.atNumber()) {
      const Use use = parseUse();
      operation.operands.push_back(
          resolve(use, use.name.empty() ? std::optional<Type>(DType::I64) : std::nullopt));
      const Type& type = function_.typeOf(operation.operands.back());
      if (isFloat(expectKind<DType>(type, "an integer"))) mismatch("an integer", type);
    } else {
      Cursor ahead = cursor_;
      const bool isPipe = ahead.until(",]}\r\n").find("PIPE_") != std::string_view::npos;
      operation.words.push_back(
          parseSyncWord(cursor_, isPipe ? Words(kPipes) : Words(kEventSources)));
    }
  } while (cursor_.accept(","));
  if (bracketed) cursor_.expect("]");
  if (cursor_.peek() == '{') requireOnly(cursor_.attributes(), {"mode"}, operation.position);
  if (cursor_.accept(":")) parseTypes();
  // A buffer token may have a mode, which changes no order.
  if (statement_.name.ends_with("_buf") && operation.operands.size() == 2)
    operation.operands.pop_back();
  // The manual's examples also name the core that is waited for.
  if (statement_.name == "wait_flag_dev" && operation.operands.size() == 2)
    operation.operands.erase(operation.operands.begin());
  if (operation.words.size() != pipes + 1 || operation.operands.size() != numbers) {
    fail(operation.position, "structure.operands",
         fmt::format("expected {} named pipes and {} numbers, found {} and {}", pipes, numbers,
                     operation.words.size() - 1, operation.operands.size()));
  }
}

/// Where the slots lie changes nothing, so the addresses are only read.
std::vector<Type> BodyParser::parsePipeSetUp(Operation& operation) {
  // Above every flag_base.
  constexpr std::int64_t kFirstUnnumbered = 64;
  const std::vector<Attribute> attributes = cursor_.attributes();
  requireOnly(attributes,
              {"dir_mask", "slot_size", "slot_num", "local_slot_num", "flag_base", "nosplit"},
              operation.position);
  const auto number = [&](std::string_view name, std::int64_t limit) {
    return numberNamed(attributes, name, limit, operation.position);
  };
  PipeSetUp pipe{.directions = number("dir_mask", 3), .slotBytes = number("slot_size", 1 << 30)};
  const bool isLowered = statement_.name.starts_with("initialize");
  pipe.slots = pipe.directions == 3 ? 4 : 8;
  if (isLowered) {
    pipe.slots = std::max<std::int64_t>(number("slot_num", 1024), 1);
    pipe.number = std::ranges::count(attributes, "flag_base", &Attribute::name) > 0
                      ? number("flag_base", kFirstUnnumbered - 1)
                      : kFirstUnnumbered + pipesSetUp_++;
  }
  operation.words = pipe.words();
  cursor_.expect("(");
  cursor_.list(")", [&] {
    if (!isLowered) {
      cursor_.word("the name of a buffer");
      cursor_.expect("=");
    }
    const Use use = parseUse();
    cursor_.expect(":");
    operation.operands.push_back(resolve(use, parseType()));
  });
  if (!isLowered) return {};
  cursor_.expect("->");
  return {expectKind<DType>(parseType(), "a pipe")};
}

/// A number after `vector` or `rank` is our own syntax.
void BodyParser::parseSection(Operation& operation) {
  constexpr std::int64_t kLastRank = 127;
  const std::string& kind = operation.words[0];
  if (kind == "rank" || (kind == "vector" && cursor_.atNumber()))
    operation.words.push_back(std::to_string(cursor_.integer(kind == "rank" ? kLastRank : 1)));
  pipesSetUp_ = 0;
  finishBlock(operation.regions.emplace_back(parseRegion({})), OpKind::Yield, {});
}

/// One engine serves each core, so sessions and events need not be told apart.
std::vector<Type> BodyParser::parseAsyncControl() {
  if (!cursor_.accept("(")) return {};
  parseTypedValues();
  cursor_.expect(")");
  if (cursor_.peek() == '{') cursor_.attributes();
  cursor_.expect("->");
  return {expectKind<DType>(parseType(), "a session or an i1")};
}

std::optional<std::vector<Type>> BodyParser::parseCoordination(Operation& operation) {
  const std::string name = statement_.name;
  const auto isLike = [&](auto... patterns) { return (matchesGlob(patterns, name) || ...); };
  const auto become = [&](OpKind kind, std::string word) {
    operation.kind = kind;
    operation.words = {std::move(word)};
  };
  std::vector<Type> results;
  if (isLike("set_flag", "wait_flag", "barrier", "pipe_barrier", "record_event", "wait_event",
             "barrier_sync")) {
    parseSync(name == "pipe_barrier" ? "barrier" : name, operation);
  } else if (const auto* signal = std::ranges::find(kSignals, name, &Signature::name);
             signal != kSignals.end()) {
    become(OpKind::Coordinate, name);
    parseSignal(signal->pipes, signal->numbers, operation);
  } else if (isLike("section_cube", "section_vector", "section_rank")) {
    become(OpKind::Section, name.substr(name.find('_') + 1));
    parseSection(operation);
  } else if (isLike("get_block_idx", "get_block_num", "get_subblock_idx", "get_subblock_num")) {
    become(OpKind::Coordinate, name);
    results = {DType::I64};
  } else if (name == "mem_bar") {
    become(OpKind::Coordinate, name);
    cursor_.wordOrString("a kind of barrier");
  } else if (name == "set_ffts") {
    become(OpKind::Coordinate, name);
    parseTypedValues();
  } else if (isLike("reserve_buffer", "import_reserved_buffer")) {
    become(OpKind::Coordinate, name);
    cursor_.attributes();
    cursor_.expect("->");
    results = {expectKind<DType>(parseType(), "an integer")};
  } else if (isLike("ai[cv]_initialize_pipe", "initialize_l2l_pipe", "initialize_l2g2l_pipe")) {
    become(OpKind::Coordinate, name);
    results = parsePipeSetUp(operation);
  } else if (isLike("build_async_session", "wait_async_event", "test_async_event")) {
    become(OpKind::Coordinate, name);
    results = parseAsyncControl();
  } else {
    return std::nullopt;
  }
  return results;
}

}  // namespace tilecert::spec
