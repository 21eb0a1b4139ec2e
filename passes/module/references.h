// What one instruction refers to, and what it applies to.
#pragma once

#include "module/operands.h"
#include "module/types.h"

namespace spirv_legal {

/// An extended instruction of a debug or non-semantic set.
inline bool isNonSemantic(const ModuleView &module, Instruction instruction) {
  return instruction.isExtInst() &&
         grammar::isAnnotationSet(module.instructionSet(op::ExtInst{instruction}.set()));
}

inline bool isVariableIn(Instruction variable, StorageClass storage) {
  return isVariable(variable) && op::Variable{variable}.storageClass() == storage;
}

inline bool isLine(Instruction instruction) {
  return instruction.is(Op::Line) || instruction.is(Op::NoLine);
}

inline bool isExecutionMode(Instruction instruction) {
  return instruction.is(Op::ExecutionMode) || instruction.is(Op::ExecutionModeId);
}

inline bool isGroupDecoration(Instruction instruction) {
  return instruction.is(Op::GroupDecorate) || instruction.is(Op::GroupMemberDecorate);
}

/// What a name, a decoration, an execution mode or a forward pointer applies to; otherwise 0. For
/// OpGroupDecorate and OpGroupMemberDecorate it is the group.
inline Id subjectOf(Instruction instruction) {
  const bool applies = instruction.is(Op::Name) || instruction.is(Op::MemberName) ||
                       instruction.is(Op::TypeForwardPointer) || isExecutionMode(instruction) ||
                       instruction.opClass() == OpClass::Annotation;
  return applies ? op::Decorate{instruction}.target() : 0;
}

/// The word at which the interface of any kind of entry point starts; 0 for other instructions.
inline unsigned interfaceAt(Instruction instruction) {
  switch (instruction.op()) {
  case Op::EntryPoint: return op::EntryPoint{instruction}.interfacesAt();
  case Op::ConditionalEntryPointINTEL:
    return op::ConditionalEntryPointINTEL{instruction}.interfacesAt();
  case Op::GraphEntryPointARM: return op::GraphEntryPointARM{instruction}.interfacesAt();
  default: return 0;
  }
}

/// Calls `visit` with the position of each id that the instruction uses, and of every word that
/// the grammar can't account for, since that may be an id too. A position may come twice.
template <typename Visit>
void forEachPossibleId(const ModuleView &module, Instruction instruction, const Visit &visit) {
  unsigned unread = 1;
  const bool isRead = forEachOperand(module, instruction, [&](Operand operand) {
    unread = operand.at + operand.size;
    if (operand.kind != OperandKind::IdResult &&
        grammar::kindInfo(operand.kind).category == grammar::Category::Id)
      visit(operand.at);
  });
  // Some producers put operands into the middle of a debug instruction.
  if (!isRead && instruction.isExtInst())
    unread = op::ExtInst::kArgumentsAt;
  for (; unread < instruction.size(); ++unread)
    visit(unread);
}

} // namespace spirv_legal
