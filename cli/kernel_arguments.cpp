#include "cli/kernel_arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "spec/assembly/literals.hpp"
#include "spec/assembly/types.hpp"
#include "spec/core/text.hpp"

namespace tilecert::cli {
namespace {

/// A view is passed as its buffer alone, so its type must say all the rest.
bool canPass(const spec::Type& type) {
  if (const auto* view = std::get_if<spec::ViewType>(&type)) {
    return view->strideElements && std::ranges::count(view->shape, spec::kUnknown) == 0 &&
           std::ranges::count(*view->strideElements, spec::kUnknown) == 0;
  }
  if (const auto* pointer = std::get_if<spec::PointerType>(&type)) return !pointer->location;
  return std::holds_alternative<spec::DType>(type);
}

spec::Value onBuffer(const spec::Type& type, std::size_t buffer) {
  const auto* viewType = std::get_if<spec::ViewType>(&type);
  if (viewType == nullptr) return spec::Pointer{buffer};
  spec::View view = viewOfType(*viewType);
  view.buffer = buffer;
  view.offsetElements = 0;
  return view;
}

void checkArgumentCount(const spec::Function& entry, const RunOptions& options) {
  std::vector<std::string> wanted;
  for (const spec::ValueId argument : entry.body.arguments) {
    const auto& [name, type] = entry.values[argument];
    if (!canPass(type)) {
      throw spec::NotModelled(entry.position,
                              fmt::format("run can pass only scalars, and pointers and static "
                                          "memrefs to global memory; %{} is {}",
                                          name, spell(type)));
    }
    wanted.push_back(fmt::format("%{}: {}", name, spell(type)));
  }
  if (wanted.size() == options.arguments.size()) return;
  throw spec::InputError(
      fmt::format("{}:{}:{}", options.file, entry.position.line, entry.position.column),
      fmt::format("expected {} --arg for @{}({}), found {}", wanted.size(), entry.name,
                  fmt::join(wanted, ", "), options.arguments.size()));
}

bool namesAnother(const std::string& given) { return spec::matchesGlob("arg[0-9]*@*[0-9]", given); }

spec::Scalar scalarOf(const std::string& given, const spec::ValueInfo& parameter) {
  const spec::DType dtype = dtypeOf(parameter.type);
  // A merge only writes its counts.
  if (dtype == spec::DType::Counts) return {dtype, true};
  if (const auto scalar = spec::parseLiteral(given, dtype)) return *scalar;
  throw spec::InputError(given, fmt::format("expected a number of type {} for %{}",
                                            spell(parameter.type), parameter.name));
}

}  // namespace

KernelArguments::KernelArguments(const spec::Function& entry, const RunOptions& options,
                                 interpreter::Machine& machine)
    : entry_(entry), options_(options) {
  checkArgumentCount(entry, options);
  const std::size_t count = options.arguments.size();
  values_.resize(options.ranks * count);
  for (const bool borrowed : {false, true}) {
    for (std::size_t index = 0; index < values_.size(); ++index) {
      const std::size_t rank = index / count;
      const std::string given =
          spec::replaced(options.arguments[index % count], "{rank}", std::to_string(rank));
      const spec::ValueInfo& parameter = entry.values[entry.body.arguments[index % count]];
      const spec::DType dtype = dtypeOf(parameter.type);
      if (namesAnother(given) != borrowed) continue;
      if (std::holds_alternative<spec::DType>(parameter.type)) {
        values_[index] = scalarOf(given, parameter);
      } else if (borrowed) {
        values_[index] = onBuffer(parameter.type, bufferOfAnother(given, rank, dtype));
      } else {
        const std::string name = options.ranks == 1
                                     ? parameter.name
                                     : fmt::format("{} of rank {}", parameter.name, rank);
        const Owned& added =
            buffers_.emplace_back(Owned{rank, index % count, name, {given, dtype}});
        machine.buffers.push_back({added.name, added.memory.bytes()});
        if (options.ranks > 1) machine.buffers.back().rank = rank;
        values_[index] = onBuffer(parameter.type, buffers_.size() - 1);
      }
    }
  }
}

/// `arg2@0` is that of rank 0, and `arg2@+1` that of the next, round the ring.
std::size_t KernelArguments::bufferOfAnother(const std::string& given, std::size_t rank,
                                             spec::DType dtype) const {
  const std::size_t at = given.find('@');
  const char sign = given[at + 1];
  const bool isRelative = sign == '+' || sign == '-';
  const std::size_t ranks = options_.ranks;
  const auto argument = spec::parseNumber<std::size_t>(std::string_view(given).substr(3, at - 3));
  auto owner =
      spec::parseNumber<std::size_t>(std::string_view(given).substr(at + (isRelative ? 2 : 1)));
  if (owner && isRelative)
    owner = (rank + (sign == '+' ? *owner % ranks : ranks - *owner % ranks)) % ranks;
  const auto found = std::ranges::find_if(buffers_, [&](const Owned& buffer) {
    return buffer.rank == owner && buffer.argument == argument;
  });
  if (found == buffers_.end())
    throw spec::InputError(
        given, fmt::format("expected an argument that has a buffer of its own, and a rank below {}",
                           ranks));
  if (const spec::DType theirs = dtypeOf(entry_.typeOf(entry_.body.arguments[found->argument]));
      theirs != dtype)
    throw spec::InputError(given, fmt::format("expected a buffer of {}, found one of {}",
                                              nameOf(dtype), nameOf(theirs)));
  return found - buffers_.begin();
}

std::vector<std::string> KernelArguments::save() const {
  spec::makeFolder(options_.out);
  std::vector<std::string> written;
  for (const Owned& buffer : buffers_) {
    std::filesystem::path folder = options_.out;
    if (options_.ranks > 1) spec::makeFolder(folder /= fmt::format("rank{}", buffer.rank));
    written.push_back(buffer.memory.save(folder / fmt::format("arg{}", buffer.argument)).string());
  }
  return written;
}

}  // namespace tilecert::cli
