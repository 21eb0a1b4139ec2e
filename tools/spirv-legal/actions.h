#pragma once

#include "command_line.h"

namespace spirv_legal::tool {

/// Checks or rewrites every input, and returns the worst status.
Status processInputs(const Command &command);
Status selectInput(const Command &command);

} // namespace spirv_legal::tool
