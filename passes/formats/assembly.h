#pragma once

#include "module/print.h"

namespace spirv_legal {

/// Assembly text with the words that it stands for. The text must outlive it.
class Assembly {
public:
  /// One instruction's place in the text, in bytes.
  struct Statement {
    std::uint32_t begin, end;
  };

  /// Throws Error.
  Assembly(std::string_view text, Dialect dialect, Version defaultVersion);

  static Dialect dialectOf(std::string_view text);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] Dialect dialect() const { return dialect_; }
  [[nodiscard]] bool statesVersion() const { return statesVersion_; }
  [[nodiscard]] std::span<const Word> words() const { return words_; }
  /// One for each instruction, in order.
  [[nodiscard]] std::span<const Statement> statements() const { return statements_; }
  [[nodiscard]] std::string_view textOf(Statement statement) const {
    return text_.substr(statement.begin, statement.end - statement.begin);
  }
  /// The name that a statement gives to its instruction's result, without the '%'.
  [[nodiscard]] std::string_view resultName(Statement statement, Instruction instruction) const;
  /// Throws unless the statements and the module's instructions pair up.
  void checkPairing(const ModuleView &module) const;

private:
  std::string_view text_;
  Dialect dialect_;
  bool statesVersion_ = false;
  std::vector<Statement> statements_;
  std::vector<Word> words_;
};

} // namespace spirv_legal
