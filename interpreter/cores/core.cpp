#include "interpreter/cores/core.hpp"

#include <fmt/format.h>

#include "interpreter/execute.hpp"

namespace tilecert::interpreter {
namespace {

constexpr std::int64_t kFlagIds = 8;
constexpr std::int64_t kBufferIds = 32;
/// For each vector core.
constexpr std::int64_t kSignalIds = 16;
/// So many failures of `ttest` without a `tnotify` count as a deadlock.
constexpr std::int64_t kLimitPolls = 2'000'000;

void requireId(const spec::Operation& operation, std::int64_t id, std::int64_t count) {
  if (id < 0 || id >= count)
    spec::fail(operation.position, "run.signal",
               fmt::format("expected an id from 0 to {}, found {}", count - 1, id));
}

}  // namespace

Core::Core(std::size_t index, Grid& grid, const spec::Module& module, const spec::Function& entry,
           std::span<const spec::Value> arguments)
    : index_(index),
      grid_(grid),
      pipelines_(index, grid.ordering, grid.inOrder),
      link_(index, grid, pipelines_),
      stepper_(module, entry, arguments, grid.machine, this) {}

bool Core::advance(Licence licence) {
  if (licence == Licence::Poll && grid_.fruitlessPolls < kLimitPolls) polling_.reset();
  const bool pastWaits = licence != Licence::None;
  Machine& machine = grid_.machine;
  machine.moveTo(grid_.topology.blockOf(index_), grid_.topology.subblockOf(index_));
  std::swap(machine.configuration, configuration_);
  bool moved = pipelines_.catchUp();
  while (!stepper_.finished() && !polling_ &&
         (pipelines_.areIdle(spec::kAllPipes) || (pastWaits && !moved && pipelines_.canIssue()))) {
    stepper_.step();
    pipelines_.catchUp();
    moved = true;
  }
  std::swap(machine.configuration, configuration_);
  return moved;
}

std::vector<spec::Diagnostic> Core::describeWaits() const {
  std::vector<spec::Diagnostic> waits = pipelines_.describeWaits();
  if (polling_) {
    const std::string& name = grid_.ordering.nameOf(index_);
    waits.push_back({*polling_,
                     fmt::format("{} polls here for a tnotify, which never comes",
                                 name.empty() ? "the kernel" : name),
                     "order.deadlock"});
  }
  return waits;
}

bool Core::runs(std::string_view kind, std::optional<std::size_t> which) const {
  const Topology& topology = grid_.topology;
  if (kind == "rank") return which == topology.rankOf(index_);
  return (!topology.isMixed() || (kind == "vector") == topology.isVector(index_)) &&
         (!which || which == topology.subblockOf(index_));
}

Channel& Core::channelOf(const spec::Call& call, spec::SourcePosition position) {
  execute(call, position, grid_.machine);
  if (!grid_.topology.isMixed())
    spec::fail(position, "run.channel",
               fmt::format("expected {} in a kernel that has both cube and vector parts",
                           call.mnemonic()));
  const auto found =
      channels_.find(call.extras().empty() ? spec::PipeSetUp::kUnnamed
                                           : std::get<spec::Scalar>(call.extras()[0]).integer);
  if (found == channels_.end())
    spec::fail(position, "run.channel",
               fmt::format("expected a pipe that is set up for {}, found none", call.mnemonic()));
  return found->second;
}

spec::Value Core::ask(const spec::Call& call, spec::SourcePosition position) {
  if (call.mnemonic() != "ttest") return channelOf(call, position).nextSlot(call, position);
  const bool passes = link_.test(call, position);
  if (!passes) polling_ = position;
  return spec::Scalar{DType::I1, true, passes ? 1 : 0};
}

void Core::refuseUnmodelledCrossing(const spec::Call& call, spec::SourcePosition position) const {
  const std::string_view mode = call.mode("accToVecMode");
  if (!mode.empty() && mode != "single_mode_vec0")
    throw spec::NotModelled(position, "a move to the second vector core is not modelled");
  for (const spec::Operand& operand : call.operands) {
    const auto* tile = std::get_if<spec::Tile>(&operand);
    if (tile != nullptr && tile->ownBuffer &&
        (tile->type.location == spec::Location::Vec) != grid_.topology.isVector(index_))
      throw spec::NotModelled(position,
                              "a tile of another core is modelled only if it has an address");
  }
}

void Core::issue(const spec::Call& call, spec::SourcePosition position) {
  if (const spec::Instruction& instruction = *call.form->instruction; instruction.needsCompany())
    return instruction.surface == "comm" ? link_.issue(call, position)
                                         : channelOf(call, position).issue(call, position);
  const Pipes pipes = pipesOf(call, grid_.tables);
  if (pipes.none()) return execute(call, position, grid_.machine);
  if (grid_.topology.isMixed()) refuseUnmodelledCrossing(call, position);
  if (const Pipes drained = barrierIn(call); drained.any()) pipelines_.barrier(drained);
  if (call.mnemonic() == "tsync") return execute(call, position, grid_.machine);
  const auto work = [this, pipes, position](const spec::Call& issued) {
    pipelines_.begin(pipes, issued.mnemonic(), position);
    execute(issued, position, grid_.machine);
  };
  if (pipelines_.areIdle(pipes)) {
    work(call);
  } else {
    pipelines_.run(pipes, [work, call] { work(call); });
  }
  if (call.mnemonic() == "syncall") meetOthers(call.mode("cores"), position);
}

/// All tell the first of them that they have arrived, and it tells all to go on.
void Core::meetOthers(std::string_view kinds, spec::SourcePosition position) {
  const Topology& topology = grid_.topology;
  std::vector<std::size_t> members;
  for (std::size_t core = 0; core < topology.cores(); ++core) {
    if (topology.rankOf(core) != topology.rankOf(index_)) continue;
    if (!topology.isMixed() || kinds == "mix" || (kinds == "aiv") == topology.isVector(core))
      members.push_back(core);
  }
  if (std::ranges::count(members, index_) == 0) return;
  const auto tell = [&](std::size_t core) {
    pipelines_.set(spec::kAllPipes, {Signal::Kind::Arrival, core, kinds == "mix" ? 1 : 0, index_},
                   position);
  };
  const auto hear = [&](std::size_t core) {
    pipelines_.wait(only(Pipe::S), {Signal::Kind::Arrival, index_, kinds == "mix" ? 1 : 0, core},
                    position);
  };
  if (index_ != members.front()) {
    tell(members.front());
    return hear(members.front());
  }
  std::ranges::for_each(std::span(members).subspan(1), hear);
  std::ranges::for_each(std::span(members).subspan(1), tell);
}

void Core::withinCore(const spec::Operation& operation, std::int64_t id) {
  const std::string& name = operation.words[0];
  const Pipes first = spec::pipesNamed(operation.words[1]);
  if (name.starts_with("barrier")) return pipelines_.barrier(first);
  requireId(operation, id, name.ends_with("_buf") ? kBufferIds : kFlagIds);
  if (name == "get_buf") {
    const std::uint64_t turn = turns_[id]++;
    held_.emplace(std::pair(id, first.to_ulong()), turn);
    if (turn > 0)
      pipelines_.wait(first, {Signal::Kind::Token, index_, id, turn}, operation.position);
    return;
  }
  if (name == "rls_buf") {
    const auto [oldest, end] = held_.equal_range({id, first.to_ulong()});
    if (oldest == end)
      spec::fail(operation.position, "run.signal",
                 fmt::format("expected {} to hold buffer {}, found no get_buf for it",
                             spec::spell(first), id));
    pipelines_.set(first, {Signal::Kind::Token, index_, id, oldest->second + 1},
                   operation.position);
    held_.erase(oldest);
    return;
  }
  const Pipes second = spec::pipesNamed(operation.words[2]);
  const Signal flag = Signal::flag(index_, first, second, id);
  if (name.starts_with("wait")) return pipelines_.wait(second, flag, operation.position);
  pipelines_.set(first, flag, operation.position);
}

/// On A2/A3 a cube core signals, and waits for, both its vector cores, and a wait stops all pipes.
/// On A5 ids from 16 up mean the second vector core.
void Core::acrossCores(const spec::Operation& operation, std::int64_t id) {
  const std::string& name = operation.words[0];
  const bool isPaired = name.starts_with("sync_") ? grid_.machine.profile().isLike("a2a3")
                                                  : operation.words.size() == 1;
  const Pipes pipes =
      operation.words.size() == 1 ? spec::kAllPipes : spec::pipesNamed(operation.words[1]);
  if (const spec::Profile& profile = grid_.machine.profile();
      profile.isLike(isPaired ? "a5" : "a2a3"))
    spec::fail(operation.position, "run.signal",
               fmt::format("{} does not exist on {}", name, profile.name));
  requireId(operation, id, isPaired ? kSignalIds : 2 * kSignalIds);
  std::vector<std::size_t> peers = grid_.topology.peersOf(index_);
  if (peers.empty())
    throw spec::NotModelled(operation.position,
                            name + " is modelled only in a kernel with both cube and vector parts");
  if (!isPaired && !grid_.topology.isVector(index_)) {
    std::erase_if(peers, [&](std::size_t peer) {
      return (grid_.topology.subblockOf(peer) == 1) != (id >= kSignalIds);
    });
  }
  if (peers.empty())
    throw spec::NotModelled(operation.position,
                            "a signal for a vector core that is not launched is not modelled");
  for (const std::size_t peer : peers) {
    if (name.find("wait") == std::string::npos) {
      pipelines_.set(pipes, {Signal::Kind::CrossCore, peer, id % kSignalIds, index_},
                     operation.position);
    } else {
      pipelines_.wait(isPaired ? only(Pipe::S) : pipes,
                      {Signal::Kind::CrossCore, index_, id % kSignalIds, peer}, operation.position);
    }
  }
}

/// The address of a reserved buffer serves only to set up a pipe, which does not need it.
std::int64_t Core::answerTo(std::string_view query) const {
  const Topology& topology = grid_.topology;
  std::size_t answer = 0;
  if (query == "get_block_idx") answer = topology.blockOf(index_) % topology.blocks;
  if (query == "get_block_num") answer = topology.blocks;
  if (query == "get_subblock_idx") answer = topology.subblockOf(index_);
  if (query == "get_subblock_num") answer = topology.isVector(index_) ? topology.vectorCores : 1;
  // A transfer may as well be done when it is first tested.
  if (query.ends_with("_async_event")) answer = 1;
  return static_cast<std::int64_t>(answer);
}

void Core::coordinate(const spec::Operation& operation, spec::Environment& values) {
  const std::string& name = operation.words[0];
  const std::optional<spec::PipeSetUp> pipe = spec::PipeSetUp::of(operation);
  if (pipe) channels_.try_emplace(pipe->number, *pipe, index_, grid_, pipelines_);
  if (name.ends_with("_async_event")) link_.awaitEngine();
  if (!operation.results.empty()) {
    values.setUnknown(operation.results[0]);
    auto& answer = std::get<spec::Scalar>(values[operation.results[0]]);
    answer = {answer.dtype, true, pipe ? pipe->number : answerTo(name)};
  } else if (operation.kind == spec::OpKind::Sync) {
    if (!grid_.inOrder) withinCore(operation, operation.words.back().back() - '0');
  } else if (name.ends_with("_buf") || name.ends_with("_flag_dyn")) {
    if (!grid_.inOrder) withinCore(operation, values.integer(operation.operands[0]));
  } else if (!pipe && !operation.operands.empty()) {
    acrossCores(operation, values.integer(operation.operands.back()));
  }
}

}  // namespace tilecert::interpreter
