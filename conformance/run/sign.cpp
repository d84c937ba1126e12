#include "conformance/run/sign.hpp"

namespace tilecert::conformance {

Sign signOf(const Judgement& judgement) {
  if (judgement.verdict != Verdict::Rejected) return {judgement.verdict};
  const std::string& message = judgement.message;
  // A line of a header names a check better than its text, which quotes the operands' types.
  for (const std::string_view suffix : {".hpp:", ".h:"}) {
    if (const std::size_t at = message.find(suffix); at != std::string::npos)
      return {judgement.verdict,
              message.substr(0, message.find_first_not_of("0123456789", at + suffix.size()))};
  }
  std::string complaint = message.substr(0, message.find('<'));
  std::erase_if(complaint, [](unsigned char c) { return std::isdigit(c) != 0; });
  return {judgement.verdict, complaint};
}

}  // namespace tilecert::conformance
