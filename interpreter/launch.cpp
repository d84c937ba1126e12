#include "interpreter/launch.hpp"

#include <fmt/format.h>

#include <ranges>

#include "interpreter/cores/core.hpp"

namespace tilecert::interpreter {
namespace {

using spec::OpKind;

/// What a kernel and the functions that it calls contain.
struct Survey {
  std::set<std::string_view> kindsOfCore;
  bool pushes = false;
  bool splits = false;
  bool usesEngines = false;
  std::size_t ranks = 1;
  std::size_t values = 0;
};

Survey survey(const spec::Module& module, const spec::Function& entry) {
  Survey found;
  std::set<const spec::Function*> seen{&entry};
  for (std::vector<const spec::Function*> left{&entry}; !left.empty();) {
    const spec::Function& function = *left.back();
    left.pop_back();
    found.values += function.values.size();
    found.kindsOfCore.insert(function.kindOfCore());
    walk(function.body, [&](const spec::Operation& operation) {
      if (operation.kind == OpKind::Section) found.kindsOfCore.insert(operation.words[0]);
      if (operation.kind == OpKind::Section && operation.words[0] == "rank")
        found.ranks = std::max(found.ranks, addresseeOf(operation).value_or(0) + 1);
      if (operation.form != nullptr && operation.form->instruction->needsCompany()) {
        const bool pushes = operation.form->spelling == "tpush";
        found.pushes |= pushes;
        found.splits |= pushes && operation.modes[0].value_or(0) != 0;
        found.usesEngines |= operation.form->spelling.ends_with("_async");
      }
      if (operation.kind != OpKind::Call) return;
      const spec::Function* callee = &module.calleeOf(operation);
      if (seen.insert(callee).second) left.push_back(callee);
    });
  }
  return found;
}

Topology topologyOf(const Launch& launch, const Survey& found, const spec::Profile& profile) {
  Topology topology{launch.blocks, 0, std::max(launch.ranks, found.ranks)};
  if (topology.blocks * topology.ranks > kLimitBlocks)
    throw spec::NotModelled(launch.entry.position,
                            fmt::format("{} ranks of {} blocks are more than {} blocks in all",
                                        topology.ranks, topology.blocks, kLimitBlocks));
  if (launch.ranks > 1 && found.ranks > launch.ranks)
    throw spec::NotModelled(
        launch.entry.position,
        fmt::format("it has a section for rank {}, which is not launched", found.ranks - 1));
  if (!found.kindsOfCore.contains("cube") || !found.kindsOfCore.contains("vector")) return topology;
  // A5 sends a tile that is not split to the first vector core alone.
  const bool idlesSecond = found.pushes && !found.splits && !profile.isLike("a2a3");
  topology.vectorCores = idlesSecond ? 1 : 2;
  return topology;
}

/// For each value, whether a store may go through it. Any use that is not understood counts as one.
std::vector<bool> findStoredThrough(const spec::Function& function) {
  std::vector<const spec::Operation*> operations;
  walk(function.body, [&](const spec::Operation& operation) { operations.push_back(&operation); });
  std::vector<bool> isStored(function.values.size());
  for (const spec::Operation* operation : std::views::reverse(operations)) {
    for (std::size_t index = 0; const spec::ValueId operand : operation->operands) {
      bool stores = true;
      if (operation->kind == OpKind::MakeView || operation->kind == OpKind::Partition)
        stores = isStored[operation->results[0]];
      if (operation->kind == OpKind::Instruction && !operation->form->instruction->needsCompany())
        stores = operation->form->slots[index++].isOutput;
      if (stores && operand != spec::kNoValue) isStored[operand] = true;
    }
  }
  return isStored;
}

/// Most loads are from buffers that nothing writes, and cannot race there.
void markReadOnlyBuffers(const Launch& launch, Machine& machine) {
  const std::vector<bool> isStored = findStoredThrough(launch.entry);
  for (GlobalBuffer& buffer : machine.buffers) buffer.mayChange = false;
  for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
    if (!isStored[launch.entry.body.arguments[index % launch.entry.body.arguments.size()]])
      continue;
    if (const auto* pointer = std::get_if<spec::Pointer>(&launch.arguments[index]))
      machine.buffers[pointer->buffer].mayChange = true;
    if (const auto* view = std::get_if<spec::View>(&launch.arguments[index]))
      machine.buffers[view->buffer].mayChange = true;
  }
}

std::vector<std::string> namesOfCores(const Topology& topology, bool withEngines) {
  std::vector<std::string> names(topology.cores());
  for (std::size_t core = 0; names.size() > 1 && core < names.size(); ++core) {
    if (topology.isMixed())
      names[core] = topology.isVector(core)
                        ? fmt::format("vector core {} of ", topology.subblockOf(core))
                        : "the cube core of ";
    if (topology.blocks > 1 || topology.ranks == 1)
      names[core] += fmt::format("block {}{}", topology.blockOf(core) % topology.blocks,
                                 topology.ranks > 1 ? " of " : "");
    if (topology.ranks > 1) names[core] += fmt::format("rank {}", topology.rankOf(core));
  }
  if (withEngines) names.resize(2 * names.size(), std::string(kEngineName));
  return names;
}

/// A core runs on past a waiting pipe only when no core can do anything else, which keeps queues
/// short.
std::vector<spec::Diagnostic> schedule(std::deque<Core>& cores, const Ordering& ordering) {
  for (bool moved = true; moved;) {
    moved = false;
    for (Core& core : cores) moved |= core.advance(Core::Licence::None);
    moved = moved || std::ranges::any_of(
                         cores, [](Core& core) { return core.advance(Core::Licence::PastWaits); });
    if (moved) continue;
    for (Core& core : cores) moved |= core.advance(Core::Licence::Poll);
  }
  if (std::ranges::all_of(cores, &Core::finished)) return ordering.signals.leftSet();
  std::vector<spec::Diagnostic> waits;
  for (const Core& core : cores) std::ranges::move(core.describeWaits(), std::back_inserter(waits));
  return waits;
}

}  // namespace

Sync defaultSyncOf(const spec::Module& module) {
  bool hasFlags = false;
  for (const spec::Function& function : module.functions) {
    walk(function.body, [&](const spec::Operation& operation) {
      if (operation.kind == OpKind::Sync) hasFlags |= !operation.words[0].starts_with("barrier");
      if (operation.kind == OpKind::Coordinate)
        hasFlags |=
            operation.words[0].ends_with("_buf") || operation.words[0].ends_with("_flag_dyn");
      // A tsync that names no pipe waits for events.
      if (operation.form != nullptr && operation.form->instruction->mnemonic == "tsync")
        hasFlags |= !operation.modes[0];
    });
  }
  return hasFlags ? Sync::Manual : Sync::Auto;
}

std::vector<spec::Diagnostic> run(const Launch& launch, Machine& machine) {
  const Survey found = survey(launch.module, launch.entry);
  const Topology topology = topologyOf(launch, found, machine.profile());
  if (topology.cores() * found.values > kLimitLiveValues) {
    throw spec::NotModelled(launch.entry.position,
                            fmt::format("{} values on each of {} cores are more than {} in all",
                                        found.values, topology.cores(), kLimitLiveValues));
  }
  Ordering ordering(machine.profile().orderedPipes, namesOfCores(topology, found.usesEngines),
                    [&](spec::SourcePosition position) { return machine.describe(position); });
  Grid grid{launch.tables,    machine, ordering, topology, launch.sync == Sync::Auto,
            found.usesEngines};
  // One core in order cannot race.
  const std::unique_ptr<Machine, void (*)(Machine*)> listening(
      &machine, [](Machine* it) { it->ordering = nullptr; });
  if (!grid.inOrder || ordering.hasSeveralCores()) machine.ordering = &ordering;
  markReadOnlyBuffers(launch, machine);
  std::deque<Core> cores;
  const std::size_t count = launch.entry.body.arguments.size();
  for (std::size_t core = 0; core < topology.cores(); ++core) {
    const std::size_t list = launch.ranks > 1 ? topology.rankOf(core) : 0;
    cores.emplace_back(core, grid, launch.module, launch.entry,
                       launch.arguments.subspan(list * count, count));
  }
  std::vector<spec::Diagnostic> last;
  try {
    last = schedule(cores, ordering);
  } catch (const spec::ProgramError& error) {
    last = {error.diagnostic()};
  }
  std::ranges::move(last, std::back_inserter(ordering.races));
  return std::move(ordering.races);
}

}  // namespace tilecert::interpreter
