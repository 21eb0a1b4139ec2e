// Extensions for narrow types name the instructions that may use them. All other uses are illegal.
#pragma once

#include "rules/context.h"

namespace spirv_legal {

/// Whether every such extension allows the opcode: it declares, moves or converts values.
bool movesOrConverts(Instruction instruction);

/// Whether it is a debug instruction or the like, or one that we can't read.
bool isBeyondJudgement(const ModuleView &module, Instruction instruction);

/// Reports a use of the type that nothing allows.
void refuseUse(Context &context, Instruction use, const Rule &rule, std::string_view typeName);

struct AllowList {
  Traits trait;
  std::string_view typeName;
  const Rule &rule;
  /// States the needs of any other use, or returns false if nothing allows it.
  bool (*allow)(Context &, Instruction);
};

/// Judges an instruction whose result or operands may hold the type.
Interest visitAgainst(const AllowList &list, Context &context, Instruction instruction);

} // namespace spirv_legal
