// The plugin's command-line options, as the library's.
#pragma once

#include "spirv-legal/process.h"

#include <llvm/TargetParser/Triple.h>

namespace spirv_legal::plugin {

/// The target's first profile is the list of allowed extensions. Those of `abortOnly` that
/// --spirv-legal-target supports are on it. Throws Error.
Options optionsFor(const llvm::Triple &triple, std::span<const std::string_view> allowedByLlvm,
                   std::span<const std::string_view> abortOnly);

bool isAnyOptionGiven();

} // namespace spirv_legal::plugin
