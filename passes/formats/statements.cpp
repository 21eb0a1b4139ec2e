#include "formats/statements.h"

#include "support/text.h"

namespace spirv_legal {
namespace {

bool isSpace(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\n' || letter == '\r';
}

bool isOpcode(std::string_view token) {
  return token.size() > 2 && token.starts_with("Op") && token[2] >= 'A' && token[2] <= 'Z';
}

/// The word count in a token such as !0x00020011, or 0.
std::size_t rawWordCount(std::string_view token) {
  return token.starts_with('!') ? parseWord(token.substr(1)).value_or(0) >> 16 : 0;
}

std::size_t wordsIn(std::string_view token) {
  return token.size() >= 2 && token.starts_with('"') ? ((token.size() - 2) / sizeof(Word)) + 1 : 1;
}

} // namespace

std::optional<Word> parseWord(std::string_view token) {
  return token.starts_with("0x") ? parseNumber<Word>(token.substr(2), 16)
                                 : parseNumber<Word>(token);
}

std::optional<std::uint64_t> parseBits(std::string_view token) {
  const bool isNegative = token.starts_with('-');
  token.remove_prefix(isNegative ? 1 : 0);
  const bool isHex = token.starts_with("0x");
  const auto magnitude = parseNumber<std::uint64_t>(token.substr(isHex ? 2 : 0), isHex ? 16 : 10);
  return magnitude && isNegative ? 0 - *magnitude : magnitude;
}

std::optional<Word> enumValue(const grammar::KindInfo &kind, std::string_view token) {
  if (std::optional<Word> number = parseWord(token.substr(token.starts_with('!') ? 1 : 0)))
    return number;
  Word value = 0;
  for (std::string_view name : split(token, '|')) {
    const grammar::Spelling *spelling = kind.enumerants.find(name);
    if (!spelling)
      return std::nullopt;
    value |= spelling->value;
  }
  return value;
}

std::string rawWord(Word word) { return concat("!", word); }

StatementReader::StatementReader(std::string_view text, Dialect dialect)
    : text_(text), dialect_(dialect), at_(text.size() - withoutByteOrderMark(text).size()) {
  ahead_ = readToken();
  beyond_ = readToken();
}

std::string_view StatementReader::readWord() {
  while (at_ < text_.size() && (isSpace(text_[at_]) || text_[at_] == ';'))
    at_ = text_[at_] == ';' ? std::min(text_.find('\n', at_), text_.size()) : at_ + 1;
  const std::size_t first = at_;
  while (at_ < text_.size() && !isSpace(text_[at_]) && text_[at_] != ';') {
    if (text_[at_] == '"')
      skipString();
    else
      ++at_;
  }
  return text_.substr(first, at_ - first);
}

std::string_view StatementReader::readToken() {
  std::string_view token = readWord();
  for (; startsDirective(token); token = readWord()) {
    at_ = std::min(text_.find('\n', at_), text_.size());
    directives_.emplace_back(token.data(), text_.data() + at_);
  }
  return token;
}

bool StatementReader::startsDirective(std::string_view word) const {
  if (dialect_ != Dialect::Llc || word.empty() || word[0] == '%')
    return false;
  const std::string_view before = text_.substr(0, word.data() - text_.data());
  return word[0] == '.' ? before.ends_with("\n\t") || before.ends_with('\n')
                        : before.ends_with('\n') && text_.substr(at_).starts_with(" = ");
}

void StatementReader::skipString() {
  // llc escapes quotes but not backslashes, so a name that ends in one seems never to close.
  const bool isLlc = dialect_ == Dialect::Llc;
  std::size_t lastEscapedQuote = 0;
  for (++at_; at_ < text_.size(); ++at_) {
    if (text_[at_] == '"') {
      ++at_;
      return;
    }
    if (isLlc && text_[at_] == '\n' && lastEscapedQuote) {
      at_ = lastEscapedQuote + 1;
      return;
    }
    if (text_[at_] == '\\' && at_ + 1 < text_.size() && (!isLlc || text_[at_ + 1] == '"'))
      lastEscapedQuote = ++at_;
  }
}

bool StatementReader::aheadStartsStatement() const {
  if (ahead_.starts_with('%'))
    return beyond_ == "=";
  if (isOpcode(ahead_))
    return tokens_.back() != "=";
  if (rawWordsLeft_ || !rawWordCount(ahead_))
    return false;
  const std::string_view gap(tokens_.back().end(), ahead_.begin());
  return tokens_.front().starts_with('!') || gap.find('\n') != std::string_view::npos;
}

std::span<const std::string_view> StatementReader::next() {
  tokens_.clear();
  rawWordsLeft_ = rawWordCount(ahead_);
  while (!ahead_.empty() && (tokens_.empty() || !aheadStartsStatement())) {
    rawWordsLeft_ -= std::min(rawWordsLeft_, wordsIn(ahead_));
    tokens_.push_back(ahead_);
    ahead_ = beyond_;
    beyond_ = readToken();
  }
  return tokens_;
}

} // namespace spirv_legal
