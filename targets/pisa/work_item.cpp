#include "targets/pisa/work_item.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "targets/pisa/forms.hpp"
#include "targets/pisa/scope.hpp"

namespace tilecert::targets::pisa {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t kMostFrames = 1000;
/// Steps follow the model's time, so that every endless kernel is stopped about as soon.
constexpr std::size_t kFrameBytesPerStep = 64;
constexpr std::size_t kStepsPerPause = 8;

template <class Element>
Word readAs(const std::uint8_t* bytes) {
  Element element = 0;
  std::memcpy(&element, bytes, sizeof element);
  return element;
}

int slotBytesOf(Type type) { return std::min(type.bits / 8, 8); }

void readSlots(Word* slots, const std::uint8_t* bytes, Type type) {
  for (int lane = 0; lane < type.lanes; ++lane, bytes += slotBytesOf(type)) {
    switch (type.bits) {
      case 8: slots[lane] = *bytes; break;
      case 16: slots[lane] = readAs<std::uint16_t>(bytes); break;
      case 32: slots[lane] = readAs<std::uint32_t>(bytes); break;
      default: slots[lane] = readAs<Word>(bytes);
    }
  }
}

void writeSlots(std::uint8_t* bytes, const Word* slots, Type type) {
  for (int lane = 0; lane < type.lanes; ++lane, bytes += slotBytesOf(type)) {
    switch (type.bits) {
      case 8: *bytes = slots[lane]; break;
      case 16: std::memcpy(bytes, slots + lane, 2); break;
      case 32: std::memcpy(bytes, slots + lane, 4); break;
      default: std::memcpy(bytes, slots + lane, 8);
    }
  }
}

void repack(const Instruction& how, Word* slots) {
  std::array<std::uint8_t, 256> bytes{};
  writeSlots(bytes.data(), slots + how.sources[0], how.type);
  readSlots(slots + how.result, bytes.data(), how.to);
}

Slot dynamicIndex(const Instruction& how, const Word* slots) {
  const Word index = slots[how.sources[1]];
  if (index < how.type.lanes) return index;
  throw Undefined("pisa.bounds",
                  fmt::format("expected an index below {}, found {}", how.type.lanes, index));
}

template <class... Values>
[[noreturn, gnu::cold]] void undefined(std::string_view rule, fmt::format_string<Values...> format,
                                       Values... values) {
  throw Undefined(rule, fmt::format(format, std::move(values)...));
}

}  // namespace

void WorkItem::start(const Program& program, const Function& kernel, const CommonMemory& memory,
                     const Specials& specials) {
  program_ = &program;
  memory_ = &memory;
  specials_ = specials;
  frames_.clear();
  words_.clear();
  privates_.clear();
  state = State::Ready;
  enter(kernel);
}

void WorkItem::enter(const Function& function) {
  const std::size_t base = words_.size();
  std::size_t frameBytes = function.frame.size() * sizeof(Word);
  for (const PrivateVariable& variable : function.privates) frameBytes += variable.sizeBytes;
  const std::size_t stackBytes = frameBytes + (frames_.empty() ? 0 : frames_.back().stackBytes);
  frames_.push_back({&function, function.code.data(), base, privates_.size(), stackBytes});
  steps_ += frameBytes / kFrameBytesPerStep + function.privates.size() * kStepsPerPause;
  if (stackBytes > memory_->stackBytesPerItem) {
    fail(kNotModelled,
         fmt::format("in a group of this size, registers and private variables can have {} bytes "
                     "at most",
                     memory_->stackBytesPerItem));
  }
  if (frames_.size() > kMostFrames)
    fail(kNotModelled, fmt::format("calls can nest {} deep at most", kMostFrames));
  if (privates_.size() + function.privates.size() > kMostLocalObjects)
    fail(kNotModelled, fmt::format("at most {} private variables can be live", kMostLocalObjects));
  words_.insert(words_.end(), function.frame.begin(), function.frame.end());
  std::ranges::copy(specials_, &words_[base]);
  for (const auto& [slot, sizeBytes] : function.privates) {
    words_[base + slot] = addressOf(Space::Private, privates_.size());
    privates_.emplace_back(sizeBytes, static_cast<std::uint8_t>(kUnwritten));
  }
}

void WorkItem::call(const Instruction& how) {
  const std::size_t callerBase = frames_.back().base;
  const CallSite& site = frames_.back().function->calls[how.immediate];
  const Word index = (*this)[how.sources[0]] ^ kFunctionTag;
  if (index >= program_->functions.size() || program_->functions[index].isKernel)
    fail("pisa.call", "expected the address of a function");
  const Function& callee = program_->functions[index];
  if (callee.signature != site.signature) {
    fail("pisa.call", fmt::format("expected a function {}, found {}, which is {}",
                                  spell(site.signature), callee.name, spell(callee.signature)));
  }
  enter(callee);
  for (std::size_t argument = 0; argument < site.arguments.size(); ++argument) {
    std::copy_n(&words_[callerBase + site.arguments[argument]],
                site.signature.parameters[argument].slots(),
                &(*this)[callee.parameterSlots[argument]]);
  }
}

void WorkItem::leave(const Instruction& how) {
  const Frame left = frames_.back();
  if (frames_.size() == 1) {
    state = State::Finished;
    return;
  }
  frames_.pop_back();
  std::copy_n(&words_[left.base + how.sources[0]], left.function->signature.result.slots(),
              &(*this)[next().result]);
  words_.resize(left.base);
  privates_.resize(left.privatesBefore);
  resume();
}

void WorkItem::resume() {
  ++frames_.back().next;
  state = State::Ready;
}

bool WorkItem::isAheadOf(const WorkItem& other) const {
  const auto [mine, theirs] =
      std::ranges::mismatch(frames_, other.frames_, {}, &Frame::next, &Frame::next);
  return mine != frames_.end() && theirs != other.frames_.end() &&
         std::greater()(mine->next, theirs->next);
}

std::uint8_t* WorkItem::locate(const Instruction& how, const Word* slots) {
  Space space = how.space;
  const Word displacement = slots[how.sources[1]];
  Word address = slots[how.sources[0]] +
                 (space == Space::Param ? signExtended(displacement, 32) : displacement);
  if (space == Space::Generic) space = spaceOfGeneric(address);
  address &= maskOf(addressBitsOf(space));
  const Word index = (address >> offsetBitsOf(space)) - 1;
  const Word offset = address & maskOf(offsetBitsOf(space));

  Object object{};
  if (space == Space::Private) {
    if (how.isAtomic) undefined("pisa.space", "expected an atomic on global or shared memory");
    if (index < privates_.size()) object.bytes = privates_[index];
  } else {
    const std::vector<Object>* objects = &memory_->global;
    if (space == Space::Shared) objects = &memory_->shared;
    if (space == Space::Param) objects = &memory_->parameters;
    if (index < objects->size()) object = (*objects)[index];
  }
  const Word sizeBytes = static_cast<Word>(slotBytesOf(how.type)) * how.type.lanes;
  if (offset + sizeBytes > object.bytes.size()) {
    if (object.bytes.empty() || offset > addressOf(space, 0) / 2)
      undefined("pisa.bounds", "expected an address inside a {} object, found {:#x}", nameOf(space),
                address);
    undefined("pisa.bounds", "expected an access inside {} bytes of {} memory, found {} at byte {}",
              object.bytes.size(), nameOf(space), sizeBytes, offset);
  }
  const Word alignment = how.type.bits < 32 ? sizeBytes : how.type.bits / 8;
  if ((offset & (alignment - 1)) != 0)
    undefined("pisa.alignment", "expected an address aligned to {} bytes, found byte {}", alignment,
              offset);
  if (object.isReadOnly && how.action != Action::Load)
    undefined("pisa.const", "expected memory that can be written, found a constant");
  return &object.bytes[offset];
}

void WorkItem::atomic(const Instruction& how, Word* slots) {
  std::uint8_t* bytes = locate(how, slots);
  const Word* first = slots + how.sources[2];
  const Word* second = slots + how.sources[3];
  std::array<Word, 2> old{};
  readSlots(old.data(), bytes, how.type);
  if (how.type.bits < 128) {
    const Word updated = how.formula({how, old[0], *first, *second});
    writeSlots(bytes, &updated, how.type);
  } else if (how.formula != formulaNamed("iatom.cas")) {
    writeSlots(bytes, first, how.type);
  } else if (std::equal(old.begin(), old.end(), first)) {
    writeSlots(bytes, second, how.type);
  }
  std::copy_n(old.begin(), how.type.lanes, slots + how.result);
}

/// Stops at a change of frame too.
void WorkItem::runFrame(std::size_t& jumps) {
  Frame& frame = frames_.back();
  Word* const slots = &words_[frame.base];
  const Instruction* const code = frame.function->code.data();
  for (const Instruction* place = frame.next;;) {
    frame.next = place;
    ++steps_;
    const Instruction& how = *place++;
    const auto& [a, b, c, d] = how.sources;
    if (how.action == Action::Compute) {
      slots[how.result] =
          how.formula({how, slots[a], slots[b], slots[c], slots[d]}) & how.resultMask;
      continue;
    }
    switch (how.action) {
      case Action::Load: readSlots(slots + how.result, locate(how, slots), how.type); break;
      case Action::Store: writeSlots(locate(how, slots), slots + how.result, how.type); break;
      case Action::Atomic: atomic(how, slots); break;
      case Action::Repack: repack(how, slots); break;
      case Action::Extract: slots[how.result] = slots[a + dynamicIndex(how, slots)]; break;
      case Action::Insert: slots[how.result + dynamicIndex(how, slots)] = slots[a]; break;
      case Action::Goto:
        if ((slots[a] != 0) == how.negated) break;
        frame.next = place = code + how.immediate;
        if (--jumps == 0) return;
        break;
      case Action::Call: --jumps; return call(how);
      case Action::Return: return leave(how);
      default: state = State::Waiting; return;
    }
  }
}

std::size_t WorkItem::run(std::size_t jumps) {
  steps_ = 0;
  try {
    for (; state == State::Ready && jumps > 0; steps_ += kStepsPerPause) runFrame(jumps);
  } catch (const Undefined& behaviour) {
    fail(behaviour.rule, behaviour.what());
  }
  return steps_;
}

void WorkItem::fail(std::string_view rule, const std::string& message) const {
  const auto triple = [&](Slot first) {
    return fmt::format("({}, {}, {})", specials_[first], specials_[first + 1],
                       specials_[first + 2]);
  };
  throw ModuleError(
      frames_.back().function->file,
      {next().position,
       fmt::format("{}, in work-item {} of group {}", message, triple(kLocalId), triple(kGroupId)),
       std::string(rule)});
}

}  // namespace tilecert::targets::pisa
