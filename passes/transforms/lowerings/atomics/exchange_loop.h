#pragma once

#include "transforms/lowerings/atomics/cell.h"

namespace spirv_legal::atomics {

/// An atomic on a scalar float. A load has no value, and a store no result.
struct FloatAtomic {
  Op op = Op::Nop;
  Instruction type;
  Id result = 0, pointer = 0, scope = 0, semantics = 0, value = 0;

  explicit operator bool() const { return op != Op::Nop; }
};

/// False for any other instruction.
FloatAtomic floatAtomicOf(const ModuleView &module, Instruction instruction);

/// Whether its integer form is more than one atomic.
bool needsLoop(const FloatAtomic &atomic);

/// Emits the atomic's integer form. A loop also ends if `givesUp` is given and true.
void emitOnIntegers(const ModuleView &module, Builder &builder, const FloatAtomic &atomic,
                    const Cell &cell, Value givesUp);

} // namespace spirv_legal::atomics
