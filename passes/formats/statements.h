// Finds the instructions in assembly text, without interpreting them.
#pragma once

#include "module/print.h"

namespace spirv_legal {

class StatementReader {
public:
  StatementReader(std::string_view text, Dialect dialect);

  /// The tokens of the next instruction, as views into the text; empty at the end.
  std::span<const std::string_view> next();
  /// LLVM's printer also writes lines for a native assembler, such as `.hidden f` and `alias = f`.
  /// These are the ones skipped so far, in order.
  [[nodiscard]] std::span<const std::string_view> directives() const { return directives_; }

private:
  std::string_view readToken();
  std::string_view readWord();
  void skipString();
  [[nodiscard]] bool startsDirective(std::string_view word) const;
  [[nodiscard]] bool aheadStartsStatement() const;

  std::string_view text_;
  Dialect dialect_;
  std::size_t at_;
  /// Two tokens of look-ahead, to see `%id =` coming.
  std::string_view ahead_, beyond_;
  std::vector<std::string_view> tokens_, directives_;
  /// The words still owed to an instruction written as raw words.
  std::size_t rawWordsLeft_ = 0;
};

/// A decimal or hexadecimal word.
std::optional<Word> parseWord(std::string_view token);
/// A decimal or hexadecimal integer, in two's complement.
std::optional<std::uint64_t> parseBits(std::string_view token);
/// The value of an enumeration written as a number, a name, or names joined by '|'.
std::optional<Word> enumValue(const grammar::KindInfo &kind, std::string_view token);
/// The token that spirv-as takes for this word in any place.
std::string rawWord(Word word);

} // namespace spirv_legal
