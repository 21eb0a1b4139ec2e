// Declares the lowerings. The file that defines one includes this.
#pragma once

#include "transforms/legalize/lowering.h"

namespace spirv_legal {

#define LOWERING(name) extern const Lowering name;
#include "transforms/lowerings/list.inc"
#undef LOWERING

} // namespace spirv_legal
