#pragma once

#include "rules/context.h"
#include "rules/likeness.h"

namespace spirv_legal {

/// The requirements that the grammars state for opcodes, operands and extended instructions.
class GrammarRules {
public:
  explicit GrammarRules(Context &context);

  Interest visit(Instruction instruction) {
    const Memo &memo = memos_[instruction];
    if (!memo.like.matches(instruction))
      return visitAfresh(instruction);
    if (memo.requirement)
      context_.addUse(*memo.requirement, instruction);
    return Interest::Again;
  }

  /// After a visit: the instructions like this one, if it is known that they require nothing.
  const Likeness *quietLike(Instruction instruction) {
    const Memo &memo = memos_[instruction];
    return memo.like.matches(instruction) && !memo.requirement ? &memo.like : nullptr;
  }

  static std::vector<const Rule *> rules();
  static CapabilitySet capabilities();

private:
  /// How an instruction reaches a grammar entry.
  enum class Route : std::uint8_t { Opcode, Operand, ExtendedInstruction, ConstantId };

  /// What an instruction required, if one word decided it.
  struct Memo {
    Likeness like;
    std::optional<std::uint32_t> requirement;
  };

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
  ByFirstWord<Memo> memos_;
  /// For each grammar entry, 1 more than its place in `made_`; 0 until it is first used.
  std::vector<std::uint16_t> madeByEntry_;
  std::vector<Made> made_;
  std::vector<Relevance> relevance_;
  /// The requirements of the instruction being visited.
  std::vector<std::uint32_t> used_;
};

} // namespace spirv_legal
