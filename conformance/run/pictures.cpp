#include "conformance/run/pictures.hpp"

#include <fmt/format.h>

#include "conformance/cases/buffers.hpp"

namespace tilecert::conformance {
namespace {

Picture blankPicture(std::string_view name, spec::DType dtype, spec::Extent capacity,
                     spec::Extent valid) {
  return {fmt::format("{}, {}", name, nameOf(dtype)),
          {std::max(capacity.rows, valid.rows), std::max(capacity.cols, valid.cols)},
          {valid.rows, valid.cols}};
}

/// `isWrong(i, j, offset, bits)` judges the elements of `window` in the target's bytes.
template <class IsWrong>
void markWrong(Picture& picture, const spec::View& window, const targets::BufferData& buffer,
               std::span<const std::uint8_t> actual, const IsWrong& isWrong) {
  constexpr std::size_t kMostRuns = 256;
  const spec::Addressing where = addressingOf(window);
  auto& runs = picture.wrongRuns;
  for (std::int64_t i = 0; i < picture.valid[0]; ++i) {
    for (std::int64_t j = 0; j < picture.valid[1]; ++j) {
      const std::int64_t at = packedOffset(buffer, where.rowBytes[i] + where.colBytes[j]);
      if (!isWrong(i, j, at, interpreter::Matrix::loadBits(&actual[at], window.dtype))) continue;
      ++picture.wrongElements;
      if (!runs.empty() && runs.back()[0] == i && runs.back()[1] + runs.back()[2] == j) {
        ++runs.back()[2];
      } else if (runs.size() < kMostRuns) {
        runs.push_back({i, j, 1});
      }
    }
  }
}

bool isAllowed(const interpreter::StoreRecord& store, std::int64_t i, std::int64_t j,
               std::uint64_t bits) {
  const interpreter::Matrix& values = store.values;
  return bits == values.bits(values.index(i, j)) ||
         values.undefinedBy(values.index(i, j)) != interpreter::kDefined ||
         (store.latitude && store.latitude(i, j).fit(interpreter::Matrix::numberOfBits(
                                values.dtype, bits)) == interpreter::Fit::Allowed);
}

/// The capacity of the operand that a buffer is named after; none for one that only helps.
spec::Extent capacityBehind(const Case& tuple, std::string_view buffer) {
  spec::Extent capacity{0, 0};
  for (std::size_t operand = 0; operand < tuple.operands.size(); ++operand) {
    const spec::Tile* tile = tuple.operands[operand].tile();
    const std::string& slot = tuple.form->slots[operand].name;
    if (tile != nullptr && (buffer == slot || buffer.starts_with(slot + "_")))
      capacity = asBytes(*tile).type.capacity;
  }
  return capacity;
}

/// A buffer's first segment as one row, for what has no window of its own, such as a guard.
spec::View asOneRow(const targets::BufferData& buffer, spec::DType dtype) {
  const spec::DType stored = asBytes(spec::View{dtype, spec::Layout::ND}).dtype;
  const bool startsAtZero = !buffer.segments.empty() && buffer.segments.front().offsetBytes == 0;
  const std::int64_t length =
      startsAtZero ? buffer.segments.front().sizeBytes / bytesOf(stored) : 0;
  return {stored, spec::Layout::ND, {1, 1, 1, 1, length}, {length, length, length, length, 1}};
}

std::vector<Picture> pictureOfLastTile(const Case& tuple) {
  for (std::size_t operand = tuple.operands.size(); operand-- > 0;) {
    if (const spec::Tile* tile = tuple.operands[operand].tile()) {
      return {blankPicture("%" + tuple.form->slots[operand].name, tile->type.dtype,
                           tile->type.capacity, tile->valid)};
    }
  }
  return {};
}

}  // namespace

std::vector<Picture> picturesOf(const Group& group, const Trial& trial) {
  const Case& tuple = group.cases[trial.index];
  if (group.breaks != nullptr || trial.outcome.status != targets::Status::Done)
    return pictureOfLastTile(tuple);
  const spec::Function& function = group.harness.program.functions.front();
  std::vector<Picture> results;
  std::vector<Picture> strays;
  std::size_t start = 0;
  for (std::size_t index = 0; index < trial.data.size(); ++index) {
    const auto* buffer = std::get_if<targets::BufferData>(&trial.data[index]);
    if (buffer == nullptr) continue;
    const auto expected = std::span(trial.expected.bytes).subspan(start);
    const auto actual = std::span(trial.outcome.bytes).subspan(start);
    start += buffer->bytes.size();
    const spec::ValueInfo& argument = function.values[function.body.arguments[index]];
    const std::string& name = argument.name;
    const auto blank = [&](const spec::View& window) {
      return blankPicture("%" + name, window.dtype, capacityBehind(tuple, name), window.extent());
    };
    for (const interpreter::StoreRecord& store : trial.expected.results) {
      if (store.view.buffer != index) continue;
      const spec::View window = asBytes(store.view);
      markWrong(results.emplace_back(blank(window)), window, *buffer, actual,
                [&](auto i, auto j, auto, auto bits) { return !isAllowed(store, i, j, bits); });
    }
    const Parameter& parameter = group.harness.parameters[index];
    const spec::DType dtype = dtypeOf(argument.type);
    if (const auto& place = trial.judgement.mismatch; parameter.isResult &&
                                                      trial.judgement.verdict == Verdict::Stray &&
                                                      place && place->argument == index) {
      const std::array<std::int64_t, 2> whole{1, buffer->sizeBytes / bytesOf(dtype)};
      strays.push_back({fmt::format("all of %{}, with its first stray write", name),
                        whole,
                        whole,
                        {{0, place->element, 1}},
                        1});
    }
    if (parameter.isResult) continue;
    const spec::View window =
        parameter.window ? asBytes(parameter.window(tuple)) : asOneRow(*buffer, dtype);
    markWrong(strays.emplace_back(blank(window)), window, *buffer, actual,
              [&](auto, auto, auto at, auto bits) {
                return bits != interpreter::Matrix::loadBits(&expected[at], window.dtype);
              });
  }
  // A sequence stores once for each turn.
  constexpr std::size_t kMostResults = 3;
  if (results.size() > kMostResults)
    std::erase_if(results, [](const Picture& one) { return one.wrongElements == 0; });
  results.resize(std::min(results.size(), kMostResults));
  std::ranges::copy_if(strays, std::back_inserter(results),
                       [](const Picture& one) { return one.wrongElements > 0; });
  return results;
}

}  // namespace tilecert::conformance
