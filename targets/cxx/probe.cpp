#include "targets/cxx/probe.hpp"

#include <fmt/core.h>

#include <cstring>
#include <numeric>

#include "targets/cxx/spelling.hpp"

namespace tilecert::targets::cxx {
namespace {

using spec::DType;

constexpr std::int64_t kBufferBytes = 64;

/// Writes -3 (or 3), in which no two types of one size agree, and the size of the type.
Unit typeProbe(DType dtype) {
  return {fmt::format("__global__ AICORE void probe(__gm__ {0}* value, __gm__ uint8_t* size) {{ "
                      "value[0] = {0}({1}); size[0] = sizeof({0}); }}",
                      typeName(dtype), isFloat(dtype) ? "-3.0f" : "3"),
          "probe",
          {spec::PointerType{dtype}, spec::PointerType{DType::UI8}}};
}

bool isGenuine(DType dtype, const Outcome& outcome) {
  if (outcome.status != Status::Done || outcome.bytes[kBufferBytes] != bytesOf(dtype)) return false;
  std::uint64_t bits = 0;
  std::memcpy(&bits, outcome.bytes.data(), bytesOf(dtype));
  return isFloat(dtype) ? realOfBits(dtype, bits) == -3 : bits == 3;
}

Unit copyProbe(DType dtype) {
  return {fmt::format(R"(__global__ AICORE void probe(__gm__ {0}* from, __gm__ {0}* to) {{
  Tile<TileType::Vec, {0}, 1, {1}> tile;
  TASSIGN(tile, 0);
  GlobalTensor<{0}, Shape<1, 1, 1, 1, {1}>, Stride<{1}, {1}, {1}, {1}, 1>> source(from), target(to);
  TLOAD(tile, source);
  set_flag(PIPE_MTE2, PIPE_MTE3, EVENT_ID0);
  wait_flag(PIPE_MTE2, PIPE_MTE3, EVENT_ID0);
  TSTORE(target, tile);
}})",
                      typeName(dtype), kBufferBytes / bytesOf(dtype)),
          "probe",
          {spec::PointerType{dtype}, spec::PointerType{dtype}}};
}

}  // namespace

Probe::Probe(const Description& description, const UnitRunner& run) {
  BufferData source{kBufferBytes, {{0, kBufferBytes}}, std::vector<std::uint8_t>(kBufferBytes)};
  const BufferData blank = source;
  std::iota(source.bytes.begin(), source.bytes.end(), 1);
  const std::vector<DataSet> data{{source, blank}};

  const std::vector<Unit> nothing{
      {"__global__ AICORE void probe(__gm__ uint8_t*, __gm__ uint8_t*) {}", "probe",
       copyProbe(DType::UI8).parameters}};
  const Outcome idle = run(nothing, {data})[0][0];
  if (idle.status != Status::Done ||
      !std::equal(source.bytes.begin(), source.bytes.end(), idle.bytes.begin())) {
    throw spec::InputError(
        description.source,
        "cannot run even an empty kernel: " +
            (idle.status == Status::Done ? "its buffer came back changed" : idle.message));
  }

  std::vector<Unit> units;
  for (const DType dtype : spec::kElementTypes)
    units.insert(units.end(), {typeProbe(dtype), copyProbe(dtype)});
  const std::vector<std::vector<Outcome>> outcomes = run(units, {units.size(), data});
  for (std::size_t index = 0; index < spec::kElementTypes.size(); ++index) {
    const DType dtype = spec::kElementTypes[index];
    const Outcome& made = outcomes[2 * index][0];
    const Outcome& copied = outcomes[2 * index + 1][0];
    if (!isGenuine(dtype, made)) {
      objections_[dtype] = {
          Status::Unsupported,
          fmt::format("this build's {} is not {}{}", typeName(dtype), nameOf(dtype),
                      made.message.empty() ? "" : ": " + made.message)};
    } else if (copied.status != Status::Done ||
               !std::equal(source.bytes.begin(), source.bytes.end(),
                           copied.bytes.begin() + kBufferBytes)) {
      objections_[dtype] = {Status::Blocked,
                            fmt::format("a plain tload and tstore of {} fails{}", nameOf(dtype),
                                        copied.message.empty() ? "" : ": " + copied.message)};
    }
  }
}

std::optional<Outcome> Probe::objectionTo(const spec::Function& program) const {
  for (const spec::ValueInfo& value : program.values) {
    const auto found = objections_.find(dtypeOf(value.type));
    if (found == objections_.end() || std::holds_alternative<DType>(value.type)) continue;
    // The load and the store must still answer for themselves.
    if (found->second.status == Status::Unsupported ||
        (program.name != "tload" && program.name != "tstore"))
      return found->second;
  }
  return std::nullopt;
}

}  // namespace tilecert::targets::cxx
