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

StatementReader::StatementReader(std::string_view text, Dialect dialect)
    : text_(text), dialect_(dialect), at_(text.size() - withoutByteOrderMark(text).size()) {
  ahead_ = readToken();
  beyond_ = readToken();
}

std::string_view StatementReader::readToken() {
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
