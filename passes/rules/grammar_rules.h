#pragma once

#include "rules/context.h"

#include <array>

namespace spirv_legal {

/// The requirements that the grammars state for opcodes, operands and extended instructions.
class GrammarRules {
public:
  explicit GrammarRules(Context &context);

  Interest visit(Instruction instruction) {
    const Memo &memo = memos_[grammar::shapeOf(instruction.op()).entry];
    if (memo.firstWord != instruction[0] || memo.key != instruction[memo.keyAt])
      return visitAfresh(instruction);
    for (unsigned i = 0; i < memo.count; ++i)
      context_.addUse(memo.requirements[i], instruction);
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
    std::uint8_t count = 0;
    std::array<std::uint32_t, 3> requirements{};
  };

  /// The requirements made for a grammar entry, which are consecutive.
  struct Made {
    std::uint32_t first = 0;
    std::optional<std::uint8_t> count;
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
  std::vector<Memo> memos_;
  std::vector<Made> made_;
  std::vector<Relevance> relevance_;
  /// The requirements of the instruction being visited.
  std::vector<std::uint32_t> used_;
};

} // namespace spirv_legal
