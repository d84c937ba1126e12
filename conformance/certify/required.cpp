#include "conformance/certify/required.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "conformance/provenance.hpp"
#include "conformance/suite.hpp"
#include "spec/assembly/literals.hpp"
#include "spec/assembly/printer.hpp"
#include "spec/core/csv.hpp"

namespace tilecert::conformance {
namespace {

constexpr const char* kListFile = "required.csv";
constexpr std::array kListColumns{"version", "released", "tier", "seed", "profile", "digest"};

/// Takes every program, and so gets all that the suite has for a faultless target.
class Recorder final : public targets::Target {
 public:
  std::vector<std::vector<targets::Outcome>> run(std::span<const targets::Job> jobs) override {
    std::vector<std::vector<targets::Outcome>> outcomes;
    for (const targets::Job& job : jobs) {
      const std::string program = digestOf(print(job.program));
      // Case by case, so that the digest does not depend on how they are batched.
      for (const targets::DataSet& data : job.dataSets) {
        std::string text = digest + program;
        for (const targets::Argument& argument : data) text += spellArgument(argument);
        digest = digestOf(text);
      }
      outcomes.emplace_back(job.dataSets.size(), targets::Outcome{targets::Status::Taken});
    }
    return outcomes;
  }

  std::string emit(const spec::Module& program, const spec::Profile& /*profile*/) override {
    return print(program);
  }

  std::string digest;

 private:
  static std::string spellArgument(const targets::Argument& argument) {
    if (const auto* buffer = std::get_if<targets::BufferData>(&argument))
      return {buffer->bytes.begin(), buffer->bytes.end()};
    return spellLiteral(std::get<spec::Scalar>(argument)) + "\n";
  }
};

}  // namespace

std::vector<RequiredList> requiredLists() {
  std::vector<RequiredList> lists;
  for (const spec::CsvRow& row : spec::parseCsv(embeddedList(kListFile), kListFile,
                                                {kListColumns.begin(), kListColumns.end()})) {
    const int version = static_cast<int>(row.number("version"));
    const std::optional<Tier> tier = spec::named<Tier>(row.word("tier"));
    if (!tier) row.reject("tier", "no such tier");
    if (lists.empty() || lists.back().version != version)
      lists.push_back(
          {version, *tier, static_cast<std::uint64_t>(row.number("seed")), row.yes("released")});
    lists.back().digests[row.word("profile")] = row.word("digest");
  }
  if (lists.empty()) throw spec::InputError(kListFile, "it holds no list");
  return lists;
}

RequiredList currentList() { return requiredLists().back(); }

std::string digestOfCases(const spec::Tables& tables, const spec::Profile& profile,
                          const RequiredList& list) {
  targets::Description taker = targets::describeTarget("host", tables);
  taker.profiles = {};
  taker.checksOperands = false;
  Recorder recorder;
  for (const spec::Instruction* subject : subjectsOf(tables))
    runRow(tables, taker, recorder, profile, *subject, {list.tier, list.seed});
  return recorder.digest;
}

std::vector<RequiredList> withDigests(std::vector<RequiredList> lists,
                                      const std::map<std::string, std::string>& digests) {
  const RequiredList last = lists.back();
  if (last.released && last.digests != digests)
    lists.push_back({last.version + 1, last.tier, last.seed});
  lists.back().digests = digests;
  return lists;
}

std::string pinnedLists() {
  const spec::Tables& tables = spec::Tables::builtIn();
  std::map<std::string, std::string> digests;
  for (const spec::Profile& profile : tables.profiles())
    digests[profile.name] = digestOfCases(tables, profile, currentList());
  std::string text = fmt::format("{}\n", fmt::join(kListColumns, ","));
  for (const RequiredList& list : withDigests(requiredLists(), digests)) {
    for (const auto& [profile, digest] : list.digests) {
      text += fmt::format("{},{},{},{},{},{}\n", list.version, list.released ? "yes" : "no",
                          spec::nameOf(list.tier), list.seed, profile, digest);
    }
  }
  return text;
}

}  // namespace tilecert::conformance
