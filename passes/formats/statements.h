// Finds the instructions in assembly text, without interpreting them.
#pragma once

#include "module/print.h"

namespace spirv_legal {

class StatementReader {
public:
  StatementReader(std::string_view text, Dialect dialect);

  /// The tokens of the next instruction, as views into the text; empty at the end.
  std::span<const std::string_view> next();

private:
  std::string_view readToken();
  void skipString();
  [[nodiscard]] bool aheadStartsStatement() const;

  std::string_view text_;
  Dialect dialect_;
  std::size_t at_;
  /// Two tokens of look-ahead, to see `%id =` coming.
  std::string_view ahead_, beyond_;
  std::vector<std::string_view> tokens_;
  /// The words still owed to an instruction written as raw words.
  std::size_t rawWordsLeft_ = 0;
};

/// A decimal or hexadecimal word.
std::optional<Word> parseWord(std::string_view token);

} // namespace spirv_legal
