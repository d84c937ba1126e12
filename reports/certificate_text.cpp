#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "conformance/results/waivers.hpp"
#include "reports/certificate.hpp"
#include "spec/core/errors.hpp"

// A certificate in words, and as certificate.json.
namespace tilecert::reports {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Facts, profile, issued, listVersion, listDigest, seedWasGiven,
                                   kind, translates, runsOnTheInterpreter, skipsIllegal,
                                   declaredInstructions, declaresSubset, toolVersions,
                                   waiversDigest, pairsTakenAway)

namespace {

constexpr int kCertificateFormat = 1;

std::string certificateJson(const Certificate& certificate) {
  using Json = nlohmann::json;
  const Results& results = certificate.results;
  const TargetInfo& target = results.targets.front();
  Json json{{"format", kCertificateFormat},
            {"target",
             {{"name", target.name},
              {"version", target.version},
              {"digest", target.digest},
              {"caveat", target.caveat},
              {"tools", target.tools}}},
            {"tilecert", results.toolVersion},
            {"manualCommit", results.manualCommit},
            {"overlay", results.overlayDigests},
            {"tier", results.tier},
            {"seed", results.seed},
            {"level", certificate.level ? Json(*certificate.level) : Json()},
            {"nextStep", certificate.nextStep},
            {"holds", certificate.holds},
            {"pairs",
             {{"supported", certificate.supportedPairs},
              {"partial", certificate.partialPairs},
              {"all", certificate.allPairs}}},
            {"waivers", Json::array()},
            {"facts", certificate.facts},
            {"disclaimer", kDisclaimer}};
  for (const Dimension& one : certificate.dimensions)
    json["dimensions"][one.name] = {{"result", spec::nameOf(one.outcome)},
                                    {"evidence", one.evidence}};
  for (const Gap& gap : certificate.gaps) json[gap.key] = gap.items;
  for (const conformance::Waiver& waiver : results.waivers) {
    json["waivers"].push_back({{"pattern", waiver.pattern},
                               {"reason", waiver.reason},
                               {"link", waiver.link},
                               {"expires", waiver.expires},
                               {"expired", waiver.expired},
                               {"matches", matchesOf(waiver, results)}});
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

/// As it will be read back, since a tool may print any bytes.
Facts asStored(const Facts& facts) {
  return nlohmann::json::parse(
      nlohmann::json(facts).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace

std::string Certificate::headline() const {
  if (!level) return "No level";
  return fmt::format("Level {}{}{}", *level,
                     waiversInUse == 0 ? "" : " with " + counted(waiversInUse, "waiver"),
                     holds ? "" : ", but failing");
}

std::string Certificate::scope() const {
  return fmt::format(
      "{} of {}{}: {} pairs of an instruction and a type ({}){}",
      supportedPairs == allPairs ? "all" : "a subset", facts.profile,
      results.overlay.empty() ? "" : ", under the vendor's own tables",
      outOf(supportedPairs, allPairs), percent(supportedPairs, allPairs),
      partialPairs == 0 ? "" : fmt::format(", and {} more in part", withCommas(partialPairs)));
}

std::vector<Ingredient> Certificate::ingredients() const {
  const TargetInfo& target = results.targets.front();
  std::vector<Ingredient> all{{"Target",
                               fmt::format("{} {} ({})", target.name, target.version, facts.kind),
                               target.digest}};
  conformance::Digests tools = target.tools;
  for (const auto& [word, version] : facts.toolVersions) tools.try_emplace(word);
  for (const auto& [word, digest] : tools) {
    const auto version = facts.toolVersions.find(word);
    const bool isKnown = version != facts.toolVersions.end() && !version->second.empty();
    all.push_back({"Tool", isKnown ? word + ": " + version->second : word, digest});
  }
  all.push_back({"Suite", "tilecert " + results.toolVersion});
  all.push_back({"Manual", "hw-native-sys/pto-isa at " + results.manualCommit});
  for (const auto& [name, digest] : results.overlayDigests)
    all.push_back({"Own table", name, digest});
  all.push_back({"Required cases",
                 fmt::format("list {}{}", facts.listVersion,
                             results.overlay.empty() ? "" : ", as the vendor's tables change it"),
                 facts.listDigest});
  all.push_back({"Further cases",
                 fmt::format("{} tier, seed {}, {}", results.tier, results.seed,
                             facts.seedWasGiven ? "chosen by the vendor" : "drawn for this run")});
  if (!facts.waiversDigest.empty())
    all.push_back({"Waivers", counted(std::ssize(results.waivers), "row"), facts.waiversDigest});
  all.push_back({"Issued", facts.issued});
  return all;
}

Files bundleFiles(const Bundle& bundle) {
  Certificate certificate = assess(bundle);
  certificate.facts = asStored(certificate.facts);
  Files files = reportFiles(certificate.results, &certificate);
  files["certificate.json"] = certificateJson(certificate);
  files["certificate.md"] = certificateMarkdown(certificate);
  for (const auto& [file, run] : Bundle::runs()) files[file] = toJson(bundle.*run);
  return files;
}

Facts factsFromJson(std::string_view text, std::string_view file) {
  try {
    const auto json = nlohmann::json::parse(text);
    if (json.at("format") != kCertificateFormat)
      throw std::invalid_argument("it has the unknown format " + json["format"].dump());
    return json.at("facts");
  } catch (const std::exception& error) {
    throw spec::InputError(file, fmt::format("cannot read this certificate: {}", error.what()));
  }
}

}  // namespace tilecert::reports
