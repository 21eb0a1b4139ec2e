#pragma once

#include "formats/assembly.h"
#include "module/patch.h"

namespace spirv_legal {

/// Makes a patch's edits to the text, and leaves every other line as it is.
std::string patchText(const Assembly &assembly, const ModuleView &module, const Patch &patch);

} // namespace spirv_legal
