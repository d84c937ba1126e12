#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "spec/core/errors.hpp"
#include "spec/core/suggestion.hpp"

/// What CLI11 lacks for a misspelt word. It is a header so that CLI11 is compiled only once.
namespace tilecert::cli {

/// As `CLI::IsMember`, with a suggestion.
inline CLI::Validator oneOf(const std::vector<std::string>& words) {
  const auto complaintAbout = [words](const std::string& given) -> std::string {
    if (std::ranges::count(words, given) > 0) return "";
    return fmt::format("expected one of {}, found '{}'{}", fmt::join(words, ", "), given,
                       spec::didYouMean(given, words));
  };
  return {complaintAbout, fmt::format("{{{}}}", fmt::join(words, ","))};
}

/// After a failed parse, throws for the first command or option that does not exist. CLI11 would
/// complain that a required one is missing, which is only the consequence.
inline void rejectUnknownWords(const CLI::App& app) {
  const CLI::App& innermost = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
  for (const std::string& word : innermost.remaining()) {
    std::vector<std::string> names;
    const bool isOption = word.starts_with('-');
    if (isOption) {
      for (const CLI::Option* option : innermost.get_options()) names.push_back(option->get_name());
    } else {
      const auto isShown = [](const CLI::App* command) { return !command->get_group().empty(); };
      for (const CLI::App* command : innermost.get_subcommands(isShown))
        names.push_back(command->get_name());
    }
    if (word == "--" || names.empty()) continue;
    const std::string typed = word.substr(0, word.find('='));
    throw spec::InputError(typed, fmt::format("no such {}; see `tilecert {}--help`{}",
                                              isOption ? "option" : "subcommand",
                                              &innermost == &app ? "" : innermost.get_name() + " ",
                                              spec::didYouMean(typed, names)));
  }
}

}  // namespace tilecert::cli
