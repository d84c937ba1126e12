#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "reports/certificate.hpp"
#include "reports/formats.hpp"
#include "reports/matrix.hpp"

namespace tilecert::reports {
namespace {

constexpr const char* kGreen = "#1a7f4b";
constexpr const char* kAmber = "#8a6100";
constexpr const char* kRed = "#c62f2f";

struct BadgeHalf {
  std::string words;
  const char* colour;

  /// The text is fitted to this, so the width of a font need not be known.
  [[nodiscard]] int textPixels() const {
    int tenths = 0;
    for (const unsigned char c : words) {
      if (c >= 0xc0) tenths += c >= 0xe3 ? 110 : 60;
      if (c < 0x80)
        tenths += std::string_view(" ,.iljtf").find(static_cast<char>(c)) == std::string_view::npos
                      ? 72
                      : 40;
    }
    return tenths / 10;
  }
};

BadgeHalf outcomeOfRun(const Results& results) {
  const Totals totals = totalsOf(results);
  if (totals.failuresOfTheRun > 0) return {counted(totals.failuresOfTheRun, "failure"), kRed};
  if (!isClean(totals)) return {totals.blockedOfTheRun > 0 ? "blocked" : "no case ran", kRed};
  const std::string share =
      outOf(totals.pairsThatAre(Support::Supported), totals.allPairs()) + " supported";
  if (totals.waivedFailures == 0) return {share, kGreen};
  return {fmt::format("{}, {} waived", share, withCommas(totals.waivedFailures)), kAmber};
}

BadgeHalf outcomeOfCertificate(const Certificate& certificate) {
  const char* colour = certificate.waiversInUse > 0 ? kAmber : kGreen;
  return {fmt::format("{}, {} of {}{}", certificate.headline(),
                      percent(certificate.supportedPairs, certificate.allPairs),
                      printable(certificate.facts.profile),
                      certificate.results.overlay.empty() ? "" : " (own tables)"),
          certificate.holds ? colour : kRed};
}

}  // namespace

std::string badgeSvg(const Results& results, const Certificate* certificate) {
  constexpr int kMarginPixels = 7;
  const std::array<BadgeHalf, 2> halves{
      {{results.targets.size() == 1 ? "PTO: " + printable(results.targets.front().name) : "PTO",
        "#39424c"},
       certificate != nullptr ? outcomeOfCertificate(*certificate) : outcomeOfRun(results)}};
  pugi::xml_document document;
  pugi::xml_node svg = document.append_child("svg");
  const auto set = [](pugi::xml_node node, const char* name, const auto& value) {
    node.append_attribute(name) = fmt::format("{}", value).c_str();
  };
  set(svg, "xmlns", "http://www.w3.org/2000/svg");
  set(svg, "role", "img");
  set(svg, "font-family", "Verdana,DejaVu Sans,sans-serif");
  set(svg, "font-size", 11);
  svg.append_child("title").text() = (halves[0].words + ": " + halves[1].words).c_str();
  int left = 0;
  for (const BadgeHalf& half : halves) {
    const pugi::xml_node box = svg.append_child("rect");
    set(box, "x", left);
    set(box, "width", half.textPixels() + 2 * kMarginPixels);
    set(box, "height", 20);
    set(box, "fill", half.colour);
    const pugi::xml_node words = svg.append_child("text");
    set(words, "x", left + kMarginPixels);
    set(words, "y", 14);
    set(words, "fill", "#fff");
    set(words, "textLength", half.textPixels());
    words.text() = half.words.c_str();
    left += half.textPixels() + 2 * kMarginPixels;
  }
  set(svg, "width", left);
  set(svg, "height", 20);
  std::ostringstream written;
  document.save(written, "  ", pugi::format_indent | pugi::format_no_declaration);
  return written.str();
}

}  // namespace tilecert::reports
