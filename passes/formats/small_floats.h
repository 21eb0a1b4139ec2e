// Constants of the floating-point encodings that are newer than the SPIRV-Tools that we load.
#pragma once

#include "module/instruction.h"

namespace spirv_legal {

/// The bits of a decimal or hexadecimal literal, rounded toward zero as spirv-as does. Nothing if
/// the literal is no finite number, or the encoding is not one of those.
std::optional<Word> encodeSmallFloat(FPEncoding encoding, std::string_view literal);

} // namespace spirv_legal
