// Which entries of the grammar change no result.
#pragma once

#include "module/instruction.h"

namespace spirv_legal {

bool isHint(const grammar::Entry &opcode);
bool isHint(OperandKind kind, const grammar::Entry &enumerant);

} // namespace spirv_legal
