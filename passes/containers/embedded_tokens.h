// As much of C's and C++'s lexical grammar as arrays of numbers need.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace spirv_legal::containers {

struct Token {
  enum class Kind : std::uint8_t { End, Name, Number, Quoted, Directive, Punctuation };
  Kind kind;
  std::string_view text;

  [[nodiscard]] bool is(char mark) const { return kind == Kind::Punctuation && text[0] == mark; }
  /// Of an integer or character literal.
  [[nodiscard]] std::optional<std::uint64_t> value() const;
};

/// Skips comments, `#if 0` groups and `#line`. A macro's name and body come as tokens.
class Tokens {
public:
  explicit Tokens(std::string_view text) : rest_(text) { take(); }

  [[nodiscard]] const Token &next() const { return next_; }
  Token take();
  bool take(char mark) { return next_.is(mark) && take().is(mark); }

private:
  Token scan();
  std::string_view cut(std::size_t size);
  std::string_view cutLine();
  void skipDisabledGroup();

  std::string_view rest_;
  Token next_{};
};

} // namespace spirv_legal::containers
