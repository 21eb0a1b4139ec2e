#include "containers/embedded_tokens.h"

#include "formats/hex.h"
#include "support/text.h"

#include <algorithm>
#include <utility>

namespace spirv_legal::containers {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isInName(char c) {
  return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

std::string_view takeWord(std::string_view &line) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t#")));
  const std::string_view word(line.begin(), std::ranges::find_if_not(line, isInName));
  line.remove_prefix(word.size());
  return word;
}

/// A quote that isn't closed ends with its line.
std::size_t quotedLength(std::string_view text) {
  std::size_t at = 1;
  while (at < text.size() && text[at] != text[0] && text[at] != '\n')
    at += text[at] == '\\' ? 2 : 1;
  return at < text.size() && text[at] == text[0] ? at + 1 : at;
}

std::optional<std::uint64_t> characterValue(std::string_view text) {
  if (text.size() == 1)
    return static_cast<std::uint8_t>(text[0]);
  if (!text.starts_with('\\'))
    return std::nullopt;
  if (text[1] == 'x')
    return parseNumber<std::uint8_t>(text.substr(2), 16);
  const std::size_t escape = std::string_view("abfnrtv\\'\"?").find(text[1]);
  if (text.size() == 2 && escape != std::string_view::npos)
    return "\a\b\f\n\r\t\v\\'\"?"[escape];
  return parseNumber<std::uint8_t>(text.substr(1), 8);
}

} // namespace

std::optional<std::uint64_t> Token::value() const {
  if (kind == Kind::Quoted && text.size() > 2 && text.starts_with('\'') && text.ends_with('\''))
    return characterValue(text.substr(1, text.size() - 2));
  if (kind != Kind::Number)
    return std::nullopt;
  std::string digits(text.substr(0, text.find_last_not_of("uUlL") + 1));
  std::erase(digits, '\'');
  if (digits.size() == 1 || digits[0] != '0')
    return parseNumber<std::uint64_t>(digits);
  if (isDigit(digits[1]))
    return parseNumber<std::uint64_t>(digits, 8);
  const std::string_view afterPrefix = std::string_view(digits).substr(2);
  if (digits[1] == 'x' || digits[1] == 'X')
    return parseNumber<std::uint64_t>(afterPrefix, 16);
  if (digits[1] == 'b' || digits[1] == 'B')
    return parseNumber<std::uint64_t>(afterPrefix, 2);
  return std::nullopt;
}

Token Tokens::take() { return std::exchange(next_, scan()); }

std::string_view Tokens::cut(std::size_t size) {
  const std::string_view part = rest_.substr(0, size);
  rest_.remove_prefix(part.size());
  return part;
}

/// Leaves the line's end, and a block comment, which may run past it.
std::string_view Tokens::cutLine() {
  std::size_t at = 0;
  while (at < rest_.size() && rest_[at] != '\n' && rest_[at] != '\r' &&
         !commentLength(rest_.substr(at, 2)))
    at += rest_[at] == '"' ? quotedLength(rest_.substr(at)) : 1;
  return cut(at);
}

/// dxc puts a disassembly in one, which needn't be made of C's tokens.
void Tokens::skipDisabledGroup() {
  for (std::size_t depth = 1; depth > 0 && !rest_.empty();) {
    cut(rest_.find_first_not_of(" \t\r\n"));
    std::string_view line = cut(rest_.find('\n'));
    if (!line.starts_with('#'))
      continue;
    const std::string_view word = takeWord(line);
    if (word.starts_with("if"))
      ++depth;
    else if (word == "endif" || (depth == 1 && word.starts_with("el")))
      --depth;
  }
}

Token Tokens::scan() {
  using Kind = Token::Kind;
  while (true) {
    cut(rest_.find_first_not_of(" \t\r\n\f\v\\"));
    if (rest_.empty())
      return {Kind::End, rest_};
    if (const std::size_t comment = commentLength(rest_)) {
      cut(comment);
      continue;
    }
    const char first = rest_[0];
    if (first == '"' || first == '\'')
      return {Kind::Quoted, cut(quotedLength(rest_))};
    if (isInName(first)) {
      const bool isNumber = isDigit(first);
      const auto end = std::ranges::find_if_not(
          rest_, [&](char c) { return isInName(c) || (isNumber && (c == '\'' || c == '.')); });
      return {isNumber ? Kind::Number : Kind::Name, cut(end - rest_.begin())};
    }
    if (first != '#')
      return {Kind::Punctuation, cut(1)};

    std::string_view after = rest_;
    const std::string_view word = takeWord(after);
    if (word == "define")
      return {Kind::Directive, cut(rest_.size() - after.size())};
    const std::string_view line = cutLine();
    if (word == "if" && line.find_first_of("|?") == std::string_view::npos &&
        takeWord(after) == "0")
      skipDisabledGroup();
    else if (word != "line" && word != "pragma" && word != "endif" &&
             !(word.empty() || isDigit(word[0])))
      return {Kind::Directive, line};
  }
}

} // namespace spirv_legal::containers
