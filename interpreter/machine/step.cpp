#include "interpreter/machine/step.hpp"

#include <fmt/core.h>

#include "interpreter/machine/runs.hpp"

namespace tilecert::interpreter {

spec::Accuracy Step::accuracy(DType type) const {
  return profile().accuracy(*call_.form->instruction, type, call_.mode("precision") == "high");
}

StepRounding Step::stepRounding(DType type) const {
  return {type, accuracy(type).ulp, profile().mayFlushSubnormals};
}

Matrix Step::readStored(const spec::Tile& tile, Extent region) {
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

Matrix Step::readMask(std::string_view mask, Extent bytes) {
  return readStored(call_.tile(mask), bytes);
}

Matrix Step::scalar(std::string_view operand, DType type, Extent extent) const {
  const auto& given = std::get<spec::Scalar>(call_.operand(operand));
  return Matrix::filled(type, extent, isFloat(type) ? bitsOfReal(type, given.real) : given.integer);
}

void Step::write(std::string_view tile, Result result) {
  const spec::Tile& destination = call_.tile(tile);
  if (result.values.extent != destination.type.capacity) invalidate(tile, Reason::OutsideResult);
  machine_.storageOf(destination).write(destination, result.values);
  machine_.setLatitude(destination, std::move(result.latitude));
}

void Step::invalidate(std::string_view tile, Reason reason) {
  machine_.storageOf(call_.tile(tile)).invalidate(call_.tile(tile), origin(reason));
}

void Step::checkBounds(std::string_view view) const {
  const spec::ByteRange reach = reachOf(viewNamed(view));
  const GlobalBuffer& buffer = machine_.buffers[viewNamed(view).buffer];
  if (reach.begin < 0 || reach.end > std::ssize(buffer.bytes)) {
    spec::fail(
        position_, "run.bounds",
        fmt::format(
            "expected {} to stay inside the {} bytes of %{}, found it reaching bytes {} to {}",
            call_.mnemonic(), buffer.bytes.size(), buffer.name, reach.begin, reach.end - 1));
  }
}

Matrix Step::load(std::string_view view) const {
  checkBounds(view);
  const spec::View& source = viewNamed(view);
  Matrix values(source.dtype, source.extent());
  if (values.size() == 0) return values;
  gatherRuns<std::uint8_t>(addressingOf(source), bytesOf(source.dtype),
                           machine_.buffers[source.buffer].bytes, values.bytes);
  return values;
}

void Step::store(std::string_view view, Result result) {
  checkBounds(view);
  const spec::View& destination = viewNamed(view);
  const GlobalBuffer& buffer = machine_.buffers[destination.buffer];
  const Matrix& values = result.values;
  if (values.size() == 0) return;
  for (std::int64_t element = 0;
       machine_.purpose() == Purpose::Run && !values.allDefined() && element < values.size();
       ++element) {
    if (const Origin cause = values.undefinedBy(element); cause != kDefined) {
      spec::fail(
          position_, "run.undefined",
          fmt::format(
              "expected defined values to store in %{}, found element ({}, {}) undefined: {}",
              buffer.name, element / values.extent.cols, element % values.extent.cols,
              machine_.describe(cause)));
    }
  }
  scatterRuns<std::uint8_t>(addressingOf(destination), bytesOf(values.dtype), values.bytes,
                            buffer.bytes);
  if (machine_.purpose() == Purpose::Judge) {
    machine_.stores.push_back({destination, std::move(result.values), std::move(result.latitude)});
  }
}

}  // namespace tilecert::interpreter
