// Splits an instruction's words into operands, as the grammar describes them.
#pragma once

#include "module/types.h"

#include <utility>

namespace spirv_legal {

struct Operand {
  OperandKind kind;
  unsigned at;
  unsigned size;
};

/// Calls `visit` with the value of an enumeration, or with each bit of a mask.
template <typename Visit>
void forEachEnumerant(const grammar::KindInfo &kind, Word value, const Visit &visit) {
  if (kind.category == grammar::Category::ValueEnum)
    return visit(value);
  for (; value; value &= value - 1)
    visit(value & (0U - value));
}

template <typename Visit> class OperandWalker {
public:
  OperandWalker(const ModuleView &module, Instruction instruction, const Visit &visit)
      : module_(module), instruction_(instruction), visit_(visit) {}

  bool run() {
    const grammar::Entry *entry = grammar::find(instruction_.op());
    if (entry)
      walk(entry->operands());
    return entry && !lost_ && at_ >= instruction_.size();
  }

private:
  using Specs = std::span<const grammar::OperandSpec>;

  [[nodiscard]] bool done() const { return lost_ || at_ >= instruction_.size(); }

  void walk(Specs specs) {
    for (grammar::OperandSpec spec : specs)
      for (bool again = true; again && !done();
           again = spec.quantifier == grammar::Quantifier::Repeated)
        step(spec.kind);
  }

  Word take(OperandKind kind, unsigned size = 1) {
    size = std::min(size, instruction_.size() - at_);
    visit_(Operand{kind, at_, size});
    return instruction_[std::exchange(at_, at_ + size)];
  }

  void step(OperandKind kind) {
    const grammar::KindInfo &info = grammar::kindInfo(kind);
    if (info.category == grammar::Category::Id)
      take(kind);
    else if (info.isEnum())
      forEachEnumerant(info, take(kind), [&](Word value) { follow(info.enumerants.find(value)); });
    else if (kind == OperandKind::PairLiteralIntegerIdRef)
      stepSwitchCase();
    else if (info.category == grammar::Category::Composite)
      walk(info.bases());
    else
      stepLiteral(kind);
  }

  void stepSwitchCase() {
    take(OperandKind::LiteralInteger,
         bitWidthOf(module_.typeOf(op::Switch{instruction_}.selector())) > 32 ? 2 : 1);
    if (!done())
      take(OperandKind::IdRef);
  }

  void stepLiteral(OperandKind kind) {
    switch (kind) {
    case OperandKind::LiteralString: take(kind, instruction_.afterString(at_) - at_); return;
    case OperandKind::LiteralContextDependentNumber: take(kind, instruction_.size()); return;
    case OperandKind::LiteralExtInstInteger: {
      InstructionSet set = extendedSetOf(module_, instruction_);
      Word number = take(kind);
      // Non-semantic instructions take only ids, which is what OpExtInst's own grammar says.
      if (set != InstructionSet::NonSemantic && set != InstructionSet::ShaderDebugInfo)
        follow(grammar::instructionsOf(set).find(number));
      return;
    }
    case OperandKind::LiteralSpecConstantOpInteger: {
      auto embedded = static_cast<Op>(take(kind));
      lost_ = grammar::shapeOf(embedded).resultAt != 2 || embedded == Op::SpecConstantOp;
      if (!lost_)
        walk(grammar::find(embedded)->operands().subspan(2));
      return;
    }
    default: take(kind);
    }
  }

  void follow(const grammar::Entry *entry) {
    if (entry)
      walk(entry->operands());
    else
      lost_ = true;
  }

  const ModuleView &module_;
  Instruction instruction_;
  const Visit &visit_;
  unsigned at_ = 1;
  bool lost_ = false;
};

/// Returns false if it had to stop at something that the grammar doesn't know.
template <typename Visit>
bool forEachOperand(const ModuleView &module, Instruction instruction, const Visit &visit) {
  return OperandWalker<Visit>(module, instruction, visit).run();
}

/// Calls `visit` with the position of each id that the instruction uses, its result type included.
template <typename Visit>
bool forEachUsedId(const ModuleView &module, Instruction instruction, const Visit &visit) {
  return forEachOperand(module, instruction, [&](Operand operand) {
    if (operand.kind != OperandKind::IdResult &&
        grammar::kindInfo(operand.kind).category == grammar::Category::Id)
      visit(operand.at);
  });
}

/// A quick filter: false only if no id in the instruction has one of the traits.
inline bool mayInvolve(const ModuleView &module, Instruction instruction, Traits wanted) {
  Traits found = 0;
  for (Word word : instruction.operands())
    found |= module.traits(word);
  return (found & wanted) != 0;
}

/// The traits of the ids that an instruction uses, other than its result type.
inline Traits operandTraits(const ModuleView &module, Instruction instruction) {
  const unsigned resultAt = grammar::shapeOf(instruction.op()).resultAt;
  Traits found = 0;
  forEachUsedId(module, instruction, [&](unsigned at) {
    if (at > resultAt)
      found |= module.traits(instruction[at]);
  });
  return found;
}

} // namespace spirv_legal
