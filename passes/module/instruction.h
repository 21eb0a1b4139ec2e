#pragma once

#include "grammar/grammar.h"

#include <bit>
#include <cstring>
#include <span>
#include <string_view>

namespace spirv_legal {

using Word = std::uint32_t;
using Id = std::uint32_t;
/// The place of an instruction, in words from the start of its module.
using Offset = std::uint32_t;

constexpr Word kMagicNumber = 0x07230203;
constexpr Offset kVersionWord = 1;
constexpr Offset kBoundWord = 3;
constexpr Offset kHeaderWords = 5;

static_assert(std::endian::native == std::endian::little, "strings are read from words in place");

template <typename Enum> constexpr Word toWord(Enum value) { return static_cast<Word>(value); }
constexpr Word firstWord(Op op, std::size_t words) { return toWord(words << 16) | toWord(op); }
constexpr Word versionWord(Version version) { return 0x10000 | (version.minor << 8); }

inline std::string_view bytesOf(std::span<const Word> words) {
  return {reinterpret_cast<const char *>(words.data()), words.size_bytes()};
}

/// A view of one instruction's words. Words past its end read as 0, which is never an id, so rules
/// need no checks for malformed operands.
class Instruction {
public:
  /// Stands for the definition of an id that has none: an OpNop that converts to false.
  Instruction() = default;
  explicit Instruction(const Word *words) : words_(words) {}

  explicit operator bool() const { return words_ != kAbsent; }
  [[nodiscard]] Op op() const { return static_cast<Op>(*words_ & 0xFFFF); }
  [[nodiscard]] bool is(Op other) const { return op() == other; }
  [[nodiscard]] unsigned size() const { return *words_ >> 16; }
  [[nodiscard]] std::span<const Word> words() const { return {words_, size()}; }
  [[nodiscard]] std::span<const Word> wordsFrom(unsigned at) const {
    return words().subspan(std::min(at, size()));
  }
  /// Every word after the opcode's, the result and its type included.
  [[nodiscard]] std::span<const Word> operands() const { return wordsFrom(1); }
  Word operator[](unsigned at) const { return at < size() ? words_[at] : 0; }
  template <typename Enum> [[nodiscard]] Enum as(unsigned at) const {
    return static_cast<Enum>((*this)[at]);
  }

  [[nodiscard]] Id result() const {
    unsigned at = grammar::shapeOf(op()).resultAt;
    return at ? (*this)[at] : 0;
  }
  [[nodiscard]] Id resultType() const {
    return grammar::shapeOf(op()).resultAt == 2 ? (*this)[1] : 0;
  }
  [[nodiscard]] OpClass opClass() const {
    const grammar::Entry *entry = grammar::find(op());
    return entry ? entry->opClass : OpClass::Reserved;
  }
  [[nodiscard]] bool isExtInst() const {
    return is(Op::ExtInst) || is(Op::ExtInstWithForwardRefsKHR);
  }

  [[nodiscard]] std::string_view string(unsigned at) const {
    const std::string_view bytes = bytesOf(wordsFrom(at));
    return bytes.substr(0, bytes.find('\0'));
  }
  /// The word after the string that starts at `at`.
  [[nodiscard]] unsigned afterString(unsigned at) const {
    return at + static_cast<unsigned>(string(at).size() / sizeof(Word)) + 1;
  }

private:
  // Padded, since GCC can't see that the word count keeps reads within it.
  static constexpr Word kAbsent[16] = {firstWord(Op::Nop, 1)};
  const Word *words_ = kAbsent;
};

/// Consecutive instructions, whose word counts have been checked.
class InstructionRange {
public:
  struct Iterator {
    const Word *at;

    Instruction operator*() const { return Instruction(at); }
    void operator++() { at += *at >> 16; }
    bool operator==(const Iterator &) const = default;
  };

  explicit InstructionRange(std::span<const Word> words) : words_(words) {}
  [[nodiscard]] Iterator begin() const { return {words_.data()}; }
  [[nodiscard]] Iterator end() const { return {words_.data() + words_.size()}; }

private:
  std::span<const Word> words_;
};

} // namespace spirv_legal
