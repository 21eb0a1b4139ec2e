// The operands that loads, stores and atomics have in common.
#pragma once

#include "module/types.h"

namespace spirv_legal {

struct MemoryAccessOperands {
  Id pointer = 0;
  /// Of the value that is read or written.
  Instruction type;
  /// Only atomics have one.
  Id scope = 0;
};

/// Empty for any other instruction.
inline MemoryAccessOperands accessOf(const ModuleView &module, Instruction instruction) {
  if (instruction.is(Op::Load))
    return {op::Load{instruction}.pointer(), module.definition(instruction.resultType())};
  if (instruction.is(Op::Store))
    return {op::Store{instruction}.pointer(), module.typeOf(op::Store{instruction}.object())};
  if (instruction.is(Op::AtomicStore)) {
    const op::AtomicStore store{instruction};
    return {store.pointer(), module.typeOf(store.value()), store.memory()};
  }
  if (instruction.opClass() != OpClass::Atomic || !instruction.result())
    return {};
  // Every atomic with a result starts as a load does.
  const op::AtomicLoad atomic{instruction};
  return {atomic.pointer(), module.definition(atomic.resultType()), atomic.memory()};
}

} // namespace spirv_legal
