#include "spec/legality/profile.hpp"

#include <algorithm>
#include <set>

namespace tilecert::spec {
namespace {

std::vector<TypeChoice> unionOf(const Profile& profile, const Instruction& instruction,
                                std::vector<TypeChoice> TypeList::* list) {
  std::set<TypeChoice> all;
  for (const RuleSet& rules : profile.ruleSets) {
    const auto& choices = rules.typesByInstruction[instruction.index].*list;
    all.insert(choices.begin(), choices.end());
  }
  return {all.begin(), all.end()};
}

}  // namespace

Buffer Profile::buffer(Location location) const {
  Buffer result = ruleSets.front().buffer(location);
  for (const RuleSet& rules : ruleSets) {
    const Buffer& other = rules.buffer(location);
    if (other.capacityBytes > result.capacityBytes) {
      result.capacityBytes = other.capacityBytes;
      result.reservedBytes = other.reservedBytes;
    }
    if (other.wayOut == Route::Store) result.wayOut = Route::Store;
  }
  return result;
}

std::vector<TypeChoice> Profile::legalTypes(const Instruction& instruction) const {
  return unionOf(*this, instruction, &TypeList::legal);
}

std::vector<TypeChoice> Profile::disputedTypes(const Instruction& instruction) const {
  const std::vector<TypeChoice> legal = legalTypes(instruction);
  std::vector<TypeChoice> disputed = unionOf(*this, instruction, &TypeList::disputed);
  std::erase_if(disputed,
                [&](const TypeChoice& types) { return std::ranges::count(legal, types) > 0; });
  return disputed;
}

Accuracy Profile::accuracy(const Instruction& instruction, DType dtype, bool highPrecision) const {
  Accuracy result;
  for (const AccuracyRow& row : accuracyByInstruction[instruction.index]) {
    if (row.dtype == dtype && (highPrecision || !row.highPrecision)) result = row.accuracy;
  }
  return result;
}

bool Profile::isLike(std::string_view device) const {
  return std::ranges::all_of(ruleSets,
                             [&](const RuleSet& rules) { return rules.lineage.front() == device; });
}

TileType Profile::normalised(TileType type) const {
  if (type.location == Location::Left && isInnerRowMajor(type.layout)) type.layout = leftLayout;
  return type;
}

std::string spell(const TypeChoice& types) {
  std::string text;
  for (const DType type : types) text.append(text.empty() ? "" : ">").append(nameOf(type));
  return text;
}

std::string spell(const std::vector<TypeChoice>& choices) {
  std::string text;
  for (const TypeChoice& types : choices) text.append(text.empty() ? "" : " ").append(spell(types));
  return text;
}

}  // namespace tilecert::spec
