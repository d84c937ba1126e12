// Random bytes rarely leave a program well-formed, so half of the mutations exchange whole words.
#include <array>
#include <cstdint>
#include <map>
#include <random>
#include <string>

#include "spec/core/text.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size, std::size_t mostBytes);

namespace tilecert::fuzz {
namespace {

constexpr std::string_view kDigits = "0123456789";
/// Without the `x` of a shape.
constexpr std::string_view kLetters =
    "0123456789abcdefghijklmnopqrstuvwyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
constexpr std::size_t kWordsKept = 1024;

std::string edgeNumber(std::minstd_rand& random) {
  constexpr auto kBits = std::to_array({0, 1, 3, 4, 5, 8, 16, 24, 31, 32, 61, 62, 63});
  const std::uint64_t power = std::uint64_t{1} << kBits[random() % kBits.size()];
  return (random() % 8 == 0 ? "-" : "") + std::to_string(power - random() % 2);
}

/// A word that some earlier input had behind the same mark.
std::string otherWord(const std::string& word, char mark, std::minstd_rand& random) {
  static std::map<char, std::vector<std::string>> seenByMark;
  std::vector<std::string>& seen = seenByMark[mark];
  (seen.size() < kWordsKept ? seen.emplace_back() : seen[random() % kWordsKept]) = word;
  return seen[random() % seen.size()];
}

/// In one place, or in all, which keeps the types of a value alike.
std::string withWordExchanged(std::string text, std::minstd_rand& random) {
  const std::size_t inside = text.find_first_of(kLetters, random() % (text.size() + 1));
  if (inside == std::string::npos) return text;
  const std::size_t start = text.find_last_not_of(kLetters, inside) + 1;
  const std::string word = text.substr(start, text.find_first_not_of(kLetters, inside) - start);
  const std::string mark = start == 0 ? "" : text.substr(start - 1, 1);
  const std::string other = word.find_first_not_of(kDigits) == std::string::npos
                                ? edgeNumber(random)
                                : otherWord(word, mark[0], random);
  return random() % 2 == 0 ? text.replace(start, word.size(), other)
                           : spec::replaced(text, mark + word, mark + other);
}

}  // namespace
}  // namespace tilecert::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t mostBytes,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  if (random() % 2 == 0) return LLVMFuzzerMutate(bytes, size, mostBytes);
  return tilecert::fuzz::withWordExchanged({bytes, size}, random).copy(bytes, mostBytes);
}
