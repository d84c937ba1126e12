#include "targets/pisa/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "spec/core/text.hpp"
#include "targets/pisa/floats.hpp"

namespace tilecert::targets::pisa {
namespace {

bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }
bool isNameLetter(char letter) {
  return isDigit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         letter == '$' || letter == '.' || letter == '_';
}
bool isHexadecimal(std::string_view text) {
  return text.starts_with("0x") || text.starts_with("0X");
}

std::size_t lengthOfToken(std::string_view rest, SourcePosition position) {
  const char first = rest[0];
  if (first == '"') {
    const std::size_t end = rest.find_first_of("\"\n", 1);
    if (end == std::string_view::npos || rest[end] != '"')
      spec::fail(position, "pisa.syntax", "expected a closing '\"' on this line");
    return end + 1;
  }
  if (std::string_view("{}()[]<>,;:=+!~").find(first) != std::string_view::npos) return 1;
  if (!isNameLetter(first) && first != '%' && first != '@' && first != '-') {
    spec::fail(position, "pisa.syntax",
               first > ' ' && first <= '~'
                   ? fmt::format("expected a name, a number or punctuation, found '{}'", first)
                   : fmt::format("expected ASCII outside comments, found the byte {:#x}",
                                 static_cast<std::uint8_t>(first)));
  }
  const bool isDecimal = (isDigit(first) || first == '-') && !isHexadecimal(rest);
  const auto signsExponent = [&](std::size_t at) {
    return isDecimal && (rest[at] == '-' || rest[at] == '+') && (rest[at - 1] | ' ') == 'e';
  };
  std::size_t length = 1;
  while (length < rest.size() && (isNameLetter(rest[length]) || signsExponent(length))) ++length;
  return length;
}

}  // namespace

bool Token::isNumber() const { return !text.empty() && (isDigit(text[0]) || text[0] == '-'); }

void Token::reject(std::string_view what, std::string_view rule) const {
  spec::fail(position, std::string(rule),
             fmt::format("expected {}, found {}", what,
                         text.empty() ? "the end of the file" : fmt::format("'{}'", text)));
}

Tokens::Tokens(std::string_view text) {
  SourcePosition position{1, 1};
  std::vector<std::size_t> openBraces;
  while (!text.empty()) {
    std::size_t length = 1;
    if (text[0] == '\n' || (text[0] == '\r' && !text.starts_with("\r\n"))) {
      position = {position.line + 1, 0};
    } else if (text.starts_with("//")) {
      length = std::min(text.find_first_of("\r\n"), text.size());
    } else if (text[0] != ' ' && text[0] != '\t' && text[0] != '\r') {
      length = lengthOfToken(text, position);
      if (text[0] == '{') openBraces.push_back(tokens_.size());
      if (text[0] == '}' && !openBraces.empty()) {
        closingBraces_[openBraces.back()] = tokens_.size();
        openBraces.pop_back();
      }
      tokens_.push_back({text.substr(0, length), position});
    }
    position.column += static_cast<int>(length);
    text.remove_prefix(length);
  }
  tokens_.push_back({{}, position});
}

const Token& Tokens::peek(std::ptrdiff_t ahead) const {
  return tokens_[std::min(place + ahead, tokens_.size() - 1)];
}

const Token& Tokens::take() {
  const Token& token = peek();
  if (!token.text.empty()) ++place;
  return token;
}

bool Tokens::accept(std::string_view text) {
  if (peek().text != text) return false;
  take();
  return true;
}

void Tokens::expect(std::string_view text) {
  if (!accept(text)) peek().reject(fmt::format("'{}'", text));
}

const Token& Tokens::name(std::string_view prefix) {
  const std::string_view text = peek().text;
  if (!text.starts_with(prefix) || text.size() == prefix.size() ||
      !isNameLetter(text[prefix.size()]) || isDigit(text[prefix.size()]))
    peek().reject(prefix.empty() ? "a name" : fmt::format("a name that starts with {}", prefix));
  return take();
}

std::size_t Tokens::number(std::size_t least, std::size_t most) {
  const std::optional<Word> value = integerOf(peek().text);
  if (!value || *value < least || *value > most)
    peek().reject(fmt::format("a number from {} to {}", least, most));
  take();
  return *value;
}

std::size_t Tokens::alignment() {
  const Token& token = take();
  const Word value = integerOf(token.text).value_or(0);
  if (!std::has_single_bit(value)) token.reject("a power of two", "pisa.declaration");
  return value;
}

void Tokens::skipBraces() {
  const auto closing = closingBraces_.find(place);
  expect("{");
  if (closing == closingBraces_.end()) tokens_.back().reject("'}'");
  place = closing->second + 1;
}

std::optional<Word> integerOf(std::string_view text) {
  if (isHexadecimal(text)) return spec::parseNumber<Word>(text.substr(2), 16);
  if (text.starts_with('-')) return spec::parseNumber<std::int64_t>(text);
  return spec::parseNumber<Word>(text);
}

Word immediateOf(const Token& token, Type type) {
  const int bits = std::min<int>(type.bits, 64);
  if (type.fractionBits != 0 && !isHexadecimal(token.text)) {
    const auto value = spec::parseNumber<double>(token.text);
    if (!value || !std::isfinite(*value)) token.reject("a float", "pisa.immediate");
    return encoded(*value, type, Rounding::NearestEven);
  }
  if (type.fractionBits != 0 && std::ssize(token.text) != 2 + bits / 4)
    token.reject(fmt::format("a float of {} hexadecimal digits", bits / 4), "pisa.immediate");
  const std::optional<Word> value = integerOf(token.text);
  if (!value || (*value > maskOf(bits) && static_cast<Word>(signExtended(*value, bits)) != *value))
    token.reject(fmt::format("an integer of {} bits", bits), "pisa.immediate");
  return *value & maskOf(bits);
}

}  // namespace tilecert::targets::pisa
