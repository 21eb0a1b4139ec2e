#pragma once

#include "module/instruction.h"

#include <array>

namespace spirv_legal {

/// Stands for the instructions that share an opcode, a word count and one other word. Loads, stores
/// and decorations repeat, so what was found out about one spares the work for most others.
class Likeness {
public:
  /// Matches nothing.
  Likeness() = default;
  /// With `keyAt` 0, only the opcode and the word count need to be the same.
  Likeness(Instruction instruction, unsigned keyAt)
      : firstWord_(instruction[0]), key_(instruction[keyAt]), keyAt_(keyAt) {}

  [[nodiscard]] bool matches(Instruction instruction) const {
    const Word *words = instruction.words().data();
    return words[0] == firstWord_ && words[keyAt_] == key_;
  }

private:
  Word firstWord_ = 0, key_ = 0;
  unsigned keyAt_ = 0;
};

/// A slot for each opcode and word count. Some share a slot, so a slot holds a Likeness.
template <typename Slot> class ByFirstWord {
public:
  Slot &operator[](Instruction instruction) {
    constexpr Word kSpreader = 0x9E3779B1;
    return slots_[instruction.words().front() * kSpreader >> (32 - kIndexBits)];
  }

private:
  static constexpr unsigned kIndexBits = 9;
  std::array<Slot, 1U << kIndexBits> slots_{};
};

} // namespace spirv_legal
