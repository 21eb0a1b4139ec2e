#pragma once

#include "rules/context.h"

#include <array>

namespace spirv_legal {

/// The requirements that the grammars state for opcodes, operands and extended instructions.
class GrammarRules {
public:
  explicit GrammarRules(Context &context);

  /// Whether the instruction is known to require nothing. It has no branch to mispredict.
  [[nodiscard]] bool isKnownQuiet(Instruction instruction) const {
    const Memo &memo = memos_[memoIndex(instruction)];
    return (memo.difference(instruction) | toWord(memo.hasRequirement)) == 0;
  }

  Interest visit(Instruction instruction) {
    const Memo &memo = memos_[memoIndex(instruction)];
    if (memo.difference(instruction) != 0)
      return visitAfresh(instruction);
    if (memo.hasRequirement)
      context_.addUse(memo.requirement, instruction);
    return Interest::Again;
  }

  static std::vector<const Rule *> rules();
  static CapabilitySet capabilities();

private:
  /// How an instruction reaches a grammar entry.
  enum class Route : std::uint8_t { Opcode, Operand, ExtendedInstruction, ConstantId };

  /// What the last instruction with an opcode required, if one word decided it. Loads, stores and
  /// decorations repeat, so this spares most of the operand walks.
  struct Memo {
    Word firstWord = 0;
    Word key = 0;
    std::uint8_t keyAt = 0;
    bool hasRequirement = false;
    std::uint32_t requirement = 0;

    /// 0 if the instruction is like the one remembered.
    [[nodiscard]] Word difference(Instruction instruction) const {
      const Word *words = instruction.words().data();
      return (firstWord ^ words[0]) |
             (key ^ words[std::min<unsigned>(keyAt, instruction.size() - 1)]);
    }
  };

  static constexpr std::size_t kMemos = 512;
  static std::size_t memoIndex(Instruction instruction) {
    return toWord(instruction.op()) % kMemos;
  }

  /// The requirements made for a grammar entry, which are consecutive.
  struct Made {
    std::uint32_t first;
    std::uint32_t count;
  };

  enum class Relevance : std::uint8_t { Unasked, Irrelevant, Relevant };

  Interest visitAfresh(Instruction instruction);
  void visitOperands(Instruction instruction, const grammar::Entry &opcode);
  void visitOperand(Instruction instruction, OperandKind kind, Word word);
  void visitConstantId(Instruction instruction, OperandKind kind, Id id);
  void visitExtendedInstruction(Instruction instruction);
  void use(Instruction instruction, const grammar::Entry &entry, Route route,
           OperandKind kind = OperandKind::IdRef);
  bool canRequire(OperandKind kind);
  [[nodiscard]] std::vector<Requirement> requirementsOf(const grammar::Entry &entry, Route route,
                                                        OperandKind kind) const;

  Context &context_;
  std::array<Memo, kMemos> memos_;
  /// For each grammar entry, 1 more than its place in `made_`; 0 until it is first used.
  std::vector<std::uint16_t> madeByEntry_;
  std::vector<Made> made_;
  std::vector<Relevance> relevance_;
  /// The requirements of the instruction being visited.
  std::vector<std::uint32_t> used_;
};

} // namespace spirv_legal
