#include "interpreter/machine/step.hpp"

#include <fmt/format.h>

#include <map>

#include "interpreter/machine/packing.hpp"
#include "interpreter/machine/runs.hpp"
#include "interpreter/ordering/footprint.hpp"
#include "interpreter/ordering/ordering.hpp"

namespace tilecert::interpreter {

spec::Accuracy Step::accuracy(DType type) const {
  return profile().accuracy(*call_.form->instruction, type, call_.mode("precision") == "high");
}

StepRounding Step::stepRounding(DType type) const {
  return {type, accuracy(type).ulp, profile().mayFlushSubnormals};
}

Matrix Step::readStored(const spec::Tile& tile, Extent region) {
  machine_.note(tile, region, Use::Read);
  return fetch(tile, region);
}

Matrix Step::fetch(const spec::Tile& tile, Extent region) {
  return machine_.storageOf(tile).read(tile, region, [&] { return origin(Reason::NeverWritten); });
}

Matrix Step::read(std::string_view tile, Extent region) {
  const spec::Tile& source = call_.tile(tile);
  const Extent inside{std::min(region.rows, source.valid.rows),
                      std::min(region.cols, source.valid.cols)};
  Matrix part = readStored(source, inside);
  if (inside == region) return part;
  Matrix whole(part.dtype, region);
  const Origin outside = origin(Reason::OutsideSource);
  for (std::int64_t i = 0; i < region.rows; ++i) {
    for (std::int64_t j = 0; j < region.cols; ++j) {
      if (i < inside.rows && j < inside.cols) {
        whole.copy(whole.index(i, j), part, part.index(i, j));
      } else {
        whole.setUndefined(whole.index(i, j), outside);
      }
    }
  }
  return whole;
}

Matrix Step::readDense(std::string_view tile) {
  spec::Tile row = call_.tile(tile);
  row.valid = {1, row.spanBytes() / bytesOf(row.type.dtype)};
  row.type = {row.type.location, row.type.dtype, row.valid, row.valid};
  row.parentCapacity.reset();
  return readStored(row, row.valid);
}

Matrix Step::scalar(std::string_view operand, DType type, Extent extent) const {
  const auto& given = std::get<spec::Scalar>(call_.operand(operand));
  return Matrix::filled(type, extent, isFloat(type) ? bitsOfReal(type, given.real) : given.integer);
}

void Step::write(std::string_view tile, Result result) {
  machine_.note(call_.tile(tile), result.values.extent, Use::Write);
  put(call_.tile(tile), std::move(result));
}

void Step::update(std::string_view tile, Extent corner, Extent region,
                  const std::function<Result(Matrix)>& change) {
  const spec::Tile& whole = call_.tile(tile);
  machine_.note(whole, region, Use::Write, corner);
  put(whole, change(fetch(whole, whole.type.capacity)));
}

void Step::put(const spec::Tile& destination, Result result) {
  if (result.values.extent != destination.type.capacity)
    machine_.storageOf(destination).invalidate(destination, origin(Reason::OutsideResult));
  machine_.storageOf(destination).write(destination, result.values);
  if (isPacked(destination.type.dtype)) {
    machine_.setLatitude(asBytes(destination), packed(std::move(result.latitude), result.values,
                                                      destination.type.layout));
  } else {
    machine_.setLatitude(destination, std::move(result.latitude));
  }
}

void Step::writeDense(std::string_view tile, Result result) {
  const std::int64_t cols = call_.tile(tile).type.capacity.cols;
  const std::int64_t count = result.values.size();
  const Extent extent{spec::ceilDiv(count, cols), cols};
  Result rows{
      Matrix::undefined(dtype(tile), {1, extent.rows * cols}, origin(Reason::OutsideResult))};
  result.values.extent = {1, count};
  rows.values.paste(result.values);
  rows.values.extent = extent;
  if (result.latitude) {
    rows.latitude = [inner = std::move(result.latitude), cols, count](std::int64_t i,
                                                                      std::int64_t j) {
      return i * cols + j < count ? inner(0, i * cols + j) : Allowance::anything();
    };
  }
  write(tile, std::move(rows));
}

void Step::invalidate(std::string_view tile, Reason reason) {
  machine_.note(call_.tile(tile), valid(tile), Use::Write);
  machine_.storageOf(call_.tile(tile)).invalidate(call_.tile(tile), origin(reason));
}

void Step::fail(std::string rule, std::string message) const {
  spec::fail(position_, std::move(rule), std::move(message));
}

void Step::checkBounds(const spec::View& view) const {
  const spec::ByteRange reach = reachOf(view);
  const GlobalBuffer& buffer = machine_.buffers[view.buffer];
  if (reach.begin < 0 || reach.end > std::ssize(buffer.bytes)) {
    fail("run.bounds",
         fmt::format(
             "expected {} to stay inside the {} bytes of %{}, found it reaching bytes {} to {}",
             call_.mnemonic(), buffer.bytes.size(), buffer.name, reach.begin, reach.end - 1));
  }
}

void Step::requireDefined(const Matrix& values, std::string_view use) const {
  for (std::int64_t element = 0; !values.allDefined() && element < values.size(); ++element) {
    if (const Origin cause = values.undefinedBy(element); cause != kDefined) {
      fail("run.undefined",
           fmt::format("expected defined values {}, found element ({}, {}) undefined: {}", use,
                       element / values.extent.cols, element % values.extent.cols,
                       machine_.describe(cause)));
    }
  }
}

void Step::checkStorable(const spec::View& view, const Matrix& values) const {
  if (machine_.purpose() == Purpose::Run && !values.allDefined())
    requireDefined(values, fmt::format("to store in %{}", machine_.buffers[view.buffer].name));
}

bool Step::isAtomic(const spec::View& view) const {
  if (call_.mnemonic() == "tnotify") return true;
  if (call_.mnemonic() == "tput" && &view == &call_.view("src")) return false;
  const std::string_view scatter = call_.mode("scatterAtomicOp");
  return call_.mode("atomicType") == "atomic_add" || (!scatter.empty() && scatter != "none");
}

void Step::note(const spec::View& view, Use use) const {
  if (machine_.ordering == nullptr || !machine_.buffers[view.buffer].mayChange) return;
  const GlobalBuffer& buffer = machine_.buffers[view.buffer];
  machine_.ordering->inGlobal(buffer.name, buffer.bytes.data(), footprintOf(view),
                              isAtomic(view) ? Use::Atomic : use);
}

void Step::note(const spec::View& view, std::span<const Extent> places, Use use) const {
  if (machine_.ordering == nullptr || !machine_.buffers[view.buffer].mayChange) return;
  std::vector<spec::ByteRange> ranges;
  for (const Extent place : places) {
    const std::int64_t offset = offsetBytesOf(view, place);
    if (ranges.empty() || ranges.back().end != offset) ranges.push_back({offset, offset});
    ranges.back().end += bytesOf(view.dtype);
  }
  const GlobalBuffer& buffer = machine_.buffers[view.buffer];
  machine_.ordering->inGlobal(buffer.name, buffer.bytes.data(), std::move(ranges),
                              isAtomic(view) ? Use::Atomic : use);
}

Matrix Step::load(const spec::View& view) const {
  checkBounds(view);
  note(view, Use::Read);
  return fetch(view);
}

Matrix Step::fetch(const spec::View& source) const {
  if (isPacked(source.dtype)) {
    return unpacked(fetch(asBytes(source)), source.dtype, source.layout.value_or(spec::Layout::ND),
                    source.extent());
  }
  const std::span<const std::uint8_t> memory = machine_.buffers[source.buffer].bytes;
  if (const auto run = oneRunOf(source)) {
    return {source.dtype, source.extent(), {memory.data() + run->begin, memory.data() + run->end}};
  }
  Matrix values(source.dtype, source.extent());
  if (values.size() > 0)
    gatherRuns<std::uint8_t>(addressingOf(source), bytesOf(source.dtype), memory, values.bytes);
  return values;
}

void Step::store(const spec::View& view, Result result) {
  checkBounds(view);
  if (result.values.size() == 0) return;
  const spec::View destination = asBytes(view);
  checkStorable(destination, result.values);
  if (isPacked(view.dtype))
    result.values = packed(result.values, destination.layout.value_or(spec::Layout::ND));
  const bool changesNothing = machine_.ordering != nullptr &&
                              machine_.ordering->hasSeveralCores() &&
                              std::ranges::equal(fetch(destination).bytes, result.values.bytes);
  note(destination, changesNothing ? Use::Rewrite : Use::Write);
  scatterRuns<std::uint8_t>(addressingOf(destination), bytesOf(destination.dtype),
                            result.values.bytes, machine_.buffers[destination.buffer].bytes);
  if (machine_.purpose() == Purpose::Judge)
    machine_.stores.push_back({destination, std::move(result.values), std::move(result.latitude)});
}

Matrix Step::loadElements(std::string_view view, std::span<const Extent> places) const {
  checkBounds(view);
  const spec::View& source = call_.view(view);
  const std::span<const std::uint8_t> bytes = machine_.buffers[source.buffer].bytes;
  note(source, places, Use::Read);
  Matrix values(source.dtype, {1, std::ssize(places)});
  for (std::int64_t n = 0; n < values.size(); ++n)
    values.setBits(n, Matrix::loadBits(&bytes[offsetBytesOf(source, places[n])], source.dtype));
  return values;
}

void Step::storeElements(std::string_view view, std::span<const Extent> places, Result result) {
  checkBounds(view);
  const spec::View& destination = call_.view(view);
  checkStorable(destination, result.values);
  note(destination, places, Use::Write);
  const std::span<std::uint8_t> bytes = machine_.buffers[destination.buffer].bytes;
  for (std::int64_t n = 0; n < result.values.size(); ++n)
    Matrix::storeBits(&bytes[offsetBytesOf(destination, places[n])], destination.dtype,
                      result.values.bits(n));
  if (machine_.purpose() != Purpose::Judge) return;
  Matrix whole = fetch(destination);
  std::map<std::int64_t, std::int64_t> storedAt;
  for (std::int64_t n = 0; n < result.values.size(); ++n) {
    const std::int64_t element = whole.index(places[n].rows, places[n].cols);
    whole.copy(element, result.values, n);
    storedAt[element] = n;
  }
  const auto latitude = [inner = std::move(result.latitude), storedAt = std::move(storedAt),
                         cols = whole.extent.cols](std::int64_t i, std::int64_t j) {
    const auto found = storedAt.find(i * cols + j);
    return inner && found != storedAt.end() ? inner(0, found->second) : Allowance();
  };
  machine_.stores.push_back({destination, std::move(whole), latitude});
}

void Step::surrender(std::string_view view) {
  checkBounds(view);
  const spec::View& given = call_.view(view);
  if (machine_.purpose() != Purpose::Judge) return;
  Matrix values = fetch(given);
  for (std::int64_t element = 0; element < values.size(); ++element)
    values.setUndefined(element, origin(Reason::Scratch));
  machine_.stores.push_back({given, std::move(values), {}});
}

}  // namespace tilecert::interpreter
