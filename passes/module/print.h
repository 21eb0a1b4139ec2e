// One instruction as assembly. SPIRV-Tools can print only whole modules that it can parse.
#pragma once

#include "module/module.h"

#include <functional>

namespace spirv_legal {

enum class Dialect : std::uint8_t {
  /// For people: every name that we know.
  Display,
  /// What spirv-as reads.
  Assembler,
  /// What llc writes: 16-bit float constants as their bits, and the bfloat16 encoding as 0.
  Llc,
};

/// Gives the name of an id, without its '%'.
using IdNamer = std::function<std::string(Id)>;

std::string printInstruction(const ModuleView &module, Instruction instruction, Dialect dialect,
                             const IdNamer &nameOf);

} // namespace spirv_legal
