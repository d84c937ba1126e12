#include "interpreter/stepper.hpp"

#include <fmt/format.h>

#include "interpreter/execute.hpp"

namespace tilecert::interpreter {
namespace {

using spec::OpKind;

constexpr std::int64_t kLimitSteps = 200'000'000;
constexpr std::size_t kLimitCallDepth = 1000;
/// A program that ends sooner is not worth scouting.
constexpr std::int64_t kStepsBeforeScouting = 4096;

/// A scout has met a branch on what only another core can tell.
struct Undecided : std::exception {};

/// A float scalar always holds a value of its type.
void roundScalar(spec::Value& value) {
  auto* scalar = std::get_if<spec::Scalar>(&value);
  if (scalar != nullptr && isFloat(scalar->dtype))
    scalar->real = roundTo(scalar->dtype, scalar->real);
}

}  // namespace

Stepper::Stepper(const spec::Module& module, const spec::Function& entry,
                 std::span<const spec::Value> arguments, Machine& machine, Processor* processor)
    : module_(module), machine_(machine), processor_(processor) {
  call(entry, nullptr, arguments);
}

std::span<const spec::Value> Stepper::valuesOf(std::span<const spec::ValueId> ids) {
  passed_.clear();
  for (const spec::ValueId id : ids) passed_.push_back(values()[id]);
  return passed_;
}

std::int64_t Stepper::decisive(spec::ValueId id) {
  const std::int64_t value = values().integer(id);
  if (isScout_ && value == spec::kUnknown) throw Undecided();
  return value;
}

void Stepper::assign(std::span<const spec::ValueId> ids, std::span<const spec::Value> given) {
  for (std::size_t index = 0; index < ids.size(); ++index)
    roundScalar(values()[ids[index]] = given[index]);
}

void Stepper::enter(const spec::Block& block, const spec::Operation* owner,
                    std::span<const spec::Value> arguments) {
  assign(block.arguments, arguments);
  frames_.push_back({&block, owner, steps_});
}

void Stepper::call(const spec::Function& function, const spec::Operation* owner,
                   std::span<const spec::Value> arguments) {
  if (environments_.size() == kLimitCallDepth) {
    throw spec::NotModelled(function.position,
                            fmt::format("calls nest more than {} deep", kLimitCallDepth));
  }
  liveValues_ += function.values.size();
  if (liveValues_ > kLimitLiveValues) {
    throw spec::NotModelled(
        function.position,
        fmt::format("the calls that lead here have more than {} values", kLimitLiveValues));
  }
  environments_.emplace_back(function, machine_.profile());
  enter(function.body, owner, arguments);
}

void Stepper::iterate(const spec::Operation& loop, std::int64_t counter,
                      std::span<const spec::Value> carried) {
  if (counter >= decisive(loop.operands[1])) return assign(loop.results, carried);
  if (const std::int64_t stride = decisive(loop.operands[2]); stride <= 0) {
    spec::fail(loop.position, "run.arithmetic",
               fmt::format("expected a positive step, found {}", stride));
  }
  const spec::Block& body = loop.regions[0];
  values()[body.arguments[0]] =
      spec::Scalar{std::get<spec::Scalar>(values()[loop.operands[0]]).dtype, true, counter};
  assign(std::span(body.arguments).subspan(1), carried);
  frames_.push_back({&body, &loop, steps_});
}

void Stepper::leave(const spec::Operation& terminator) {
  const Frame frame = frames_.back();
  frames_.pop_back();
  const std::span<const spec::Value> given = valuesOf(terminator.operands);
  if (terminator.kind == OpKind::Return) environments_.pop_back();
  if (frame.owner == nullptr) return;
  const spec::Operation& owner = *frame.owner;
  if (owner.kind == OpKind::Call) liveValues_ -= module_.calleeOf(owner).values.size();
  if (owner.kind == OpKind::For) {
    iterate(owner,
            values().integer(frame.block->arguments[0]) + values().integer(owner.operands[2]),
            given);
  } else if (owner.kind != OpKind::While) {
    assign(owner.results, given);
  } else if (terminator.kind == OpKind::Yield) {
    enter(owner.regions[0], &owner, given);
  } else if (decisive(terminator.operands[0]) != 0) {
    enter(owner.regions[1], &owner, given.subspan(1));
  } else {
    assign(owner.results, given.subspan(1));
  }
}

void Stepper::callOrSkip(const spec::Operation& operation) {
  const spec::Function& callee = module_.calleeOf(operation);
  if (runs(callee.kindOfCore())) return call(callee, &operation, valuesOf(operation.operands));
  if (!operation.results.empty())
    throw spec::NotModelled(operation.position,
                            "the results of a function for another kind of core are not modelled");
}

/// No tile's data can decide a branch. So a copy that computes only scalars finds in seconds a loop
/// that would take hours of tile instructions to reach the limit.
void Stepper::scoutAhead() {
  Stepper scout = *this;
  scout.isScout_ = true;
  scout.scoutedSteps_ = kLimitSteps;
  try {
    scout.run();
    scoutedSteps_ = kLimitSteps;
  } catch (const Undecided&) {
    // Waiting as many steps as there are values pays for the next copy.
    scoutedSteps_ = scout.steps_ + static_cast<std::int64_t>(liveValues_);
  } catch (const spec::ProgramError&) {
    // The run itself will meet this fault, or an earlier one.
    scoutedSteps_ = kLimitSteps;
  }
}

/// As much of an operation as a later branch may depend on. The tiles are shared, and left alone.
void Stepper::skim(const spec::Operation& operation) {
  if (operation.results.empty()) return;
  switch (operation.kind) {
    case OpKind::Coordinate:
      if (processor_ != nullptr && operation.words[0].starts_with("get_"))
        return processor_->coordinate(operation, values());
      return values().setUnknown(operation.results[0]);
    case OpKind::Constant:
    case OpKind::Arithmetic:
    case OpKind::Query:
    case OpKind::MakeView:
    case OpKind::Partition:
      values().evaluate(operation, call_);
      return roundScalar(values()[operation.results[0]]);
    default: return;
  }
}

/// The outermost loop that still goes round is the one to blame.
void Stepper::stopAsEndless(const spec::Operation& operation) const {
  const auto culprit = std::ranges::find_if(frames_, [](const Frame& frame) {
    return frame.enteredAtStep > kLimitSteps / 2 &&
           (frame.owner->kind == OpKind::For || frame.owner->kind == OpKind::While);
  });
  const bool inLoop = culprit != frames_.end();
  throw spec::NotModelled(inLoop ? culprit->owner->position : operation.position,
                          fmt::format("the kernel does not end within {} operations; it is then {}",
                                      kLimitSteps, inLoop ? "still in this loop" : "here"));
}

void Stepper::step() {
  if (steps_ > scoutedSteps_ + kStepsBeforeScouting) scoutAhead();
  const spec::Operation& operation = frames_.back().block->operations[frames_.back().next++];
  if (++steps_ > kLimitSteps) stopAsEndless(operation);
  const std::span<const spec::ValueId> operands = operation.operands;
  switch (operation.kind) {
    case OpKind::Section:
      if (runs(operation.words[0], addresseeOf(operation)))
        enter(operation.regions[0], &operation, {});
      return;
    case OpKind::For:
      return iterate(operation, decisive(operands[0]), valuesOf(operands.subspan(3)));
    case OpKind::If:
      return enter(operation.regions[decisive(operands[0]) != 0 ? 0 : 1], &operation, {});
    case OpKind::While: return enter(operation.regions[0], &operation, valuesOf(operands));
    case OpKind::Call: return callOrSkip(operation);
    case OpKind::Yield:
    case OpKind::Condition:
    case OpKind::Return: return leave(operation);
    default: return isScout_ ? skim(operation) : perform(operation);
  }
}

void Stepper::perform(const spec::Operation& operation) {
  if (operation.kind == OpKind::Sync || operation.kind == OpKind::Coordinate) {
    if (processor_ != nullptr) return processor_->coordinate(operation, values());
    if (operation.kind == OpKind::Sync) return;
    throw spec::NotModelled(operation.position, operation.words[0] + " needs a launch");
  }
  if (!values().evaluate(operation, call_)) return roundScalar(values()[operation.results[0]]);
  if (call_.form->instruction->needsCompany()) {
    if (processor_ == nullptr)
      throw spec::NotModelled(operation.position, call_.mnemonic() + " needs a launch");
    if (operation.kind == OpKind::Query) {
      values()[operation.results[0]] = processor_->ask(call_, operation.position);
      return;
    }
  }
  if (processor_ != nullptr) return processor_->issue(call_, operation.position);
  execute(call_, operation.position, machine_);
}

}  // namespace tilecert::interpreter
