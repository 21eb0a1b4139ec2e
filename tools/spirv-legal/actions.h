#pragma once

#include "command_line.h"

namespace spirv_legal::tool {

/// Checks or rewrites every input, and returns the worst status.
Status processInputs(const Command &command);
Status selectInput(const Command &command);
Status printMatrix(const Command &command);
/// Writes nothing unless every input is legal.
Status writeBaseline(const Command &command);
Status extractModules(const Command &command);

} // namespace spirv_legal::tool
