#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <utility>

#include "cli/commands.hpp"
#include "spec/core/errors.hpp"
#include "spec/core/text.hpp"

namespace tilecert::cli {
namespace {

std::string spellRule(const spec::Rule& rule) {
  return fmt::format(
      "{}{}: {}", rule.standing() == "certain" ? "" : fmt::format(" ({})", rule.standing()),
      rule.profiles.empty() ? "" : fmt::format(" on {}", fmt::join(rule.profiles, ", ")),
      rule.sentence);
}

void printForms(const spec::Instruction& instruction) {
  constexpr const char* kOwnSyntax = "  (tilecert's own assembly)";
  std::map<std::string, const spec::Mode*> modes;
  fmt::print("\nForms:\n");
  for (const spec::Form* form : instruction.forms) {
    if (form->omitsScratch) continue;
    fmt::print("  {}{}{}\n", spell(*form), form->modelled ? "" : "  (not modelled)",
               form->hasOwnSyntax ? kOwnSyntax : "");
    for (const spec::Mode* mode : form->modes) modes[mode->name] = mode;
  }
  for (const auto& [name, mode] : modes) {
    fmt::print("  {} = {} (default: {}){}\n", name, fmt::join(mode->values, " | "),
               mode->defaultValue ? mode->values[*mode->defaultValue] : "the target's own",
               mode->hasOwnSyntax ? kOwnSyntax : "");
  }
}

void printTypes(const spec::Tables& tables, const spec::Instruction& instruction) {
  const spec::TypeList& list =
      tables.profiles().front().ruleSets.front().typesByInstruction[instruction.index];
  fmt::print("\nTypes of {}:\n", fmt::join(list.operands, ">"));
  for (const spec::Profile& profile : tables.profiles()) {
    const std::string disputed = spell(profile.disputedTypes(instruction));
    const std::string legal = spell(profile.legalTypes(instruction));
    fmt::print("  {:5} {}{}\n", profile.name, legal.empty() ? "none" : legal,
               disputed.empty() ? "" : " (disputed: " + disputed + ")");
  }
}

void printAccuracy(const spec::Tables& tables, const spec::Instruction& instruction) {
  std::string text;
  for (const spec::Profile& profile : tables.profiles()) {
    std::vector<std::string> bounds;
    for (const spec::DType dtype : {spec::DType::F32, spec::DType::F16, spec::DType::BF16}) {
      const spec::Accuracy normal = profile.accuracy(instruction, dtype, false);
      const spec::Accuracy high = profile.accuracy(instruction, dtype, true);
      const auto hasType = [&](const spec::TypeChoice& types) { return types.back() == dtype; };
      if (normal.ulp == 0 || std::ranges::none_of(profile.legalTypes(instruction), hasType))
        continue;
      bounds.push_back(fmt::format(
          "{} {} ULP{}{}", nameOf(dtype), normal.ulp,
          normal.grossUlp == normal.ulp ? " per step" : "",
          high.ulp == normal.ulp ? "" : fmt::format(" ({} at high precision)", high.ulp)));
    }
    if (!bounds.empty()) text += fmt::format("  {:5} {}\n", profile.name, fmt::join(bounds, ", "));
  }
  if (!text.empty())
    fmt::print("\nAccuracy (tilecert's policy; the manual gives no figures):\n{}", text);
}

void explainInstruction(const spec::Tables& tables, const spec::Instruction& instruction) {
  fmt::print("{}: {}\n{} surface, {} family; manual page {}\n", instruction.mnemonic,
             instruction.modelled() ? instruction.formula : "not modelled", instruction.surface,
             instruction.family, instruction.page);
  if (!instruction.modelled()) return;
  printForms(instruction);
  printTypes(tables, instruction);
  printAccuracy(tables, instruction);
  fmt::print("\nRules:\n");
  for (const spec::Rule& rule : tables.rules()) {
    if (rule.instruction == &instruction) fmt::print("  {}{}\n", rule.id, spellRule(rule));
  }
  const char* heading = "\nWhere the manual is unclear:\n";
  for (const spec::Erratum& erratum : tables.errata()) {
    if (std::ranges::count(erratum.instructions, &instruction) == 0) continue;
    fmt::print("{}  {}{}: {}\n    {}\n", std::exchange(heading, ""), erratum.id,
               erratum.disputed ? " (disputed)" : "", erratum.conflict, erratum.ruling);
  }
}

}  // namespace

Exit explain(const spec::Tables& tables, const std::string& name) {
  std::string wanted = spec::lowerCase(name);
  if (wanted.starts_with("pto.")) wanted.erase(0, 4);
  const spec::Rule* found = nullptr;
  for (const spec::Rule& rule : tables.rules()) {
    if (rule.id != wanted) continue;
    fmt::print("{}{}\n  a {} rule; manual page {}\n", rule.id, spellRule(rule), rule.kind,
               rule.page);
    found = &rule;
  }
  if (found != nullptr) {
    if (wanted.ends_with("type") && found->instruction != nullptr)
      printTypes(tables, *found->instruction);
    return Exit::AllWell;
  }
  if (tables.findInstruction(wanted) == nullptr) std::ranges::replace(wanted, '.', '_');
  const spec::Instruction* instruction = tables.findInstruction(wanted);
  if (instruction == nullptr)
    throw spec::InputError(
        name,
        "no such instruction or rule; see `tilecert list instructions` and `tilecert list rules`");
  explainInstruction(tables, *instruction);
  return Exit::AllWell;
}

}  // namespace tilecert::cli
