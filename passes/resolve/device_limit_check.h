// Judges a module by Profile::deviceLimits, and by the width of a device's addresses.
#pragma once

#include "resolve/target_check.h"

namespace spirv_legal {

inline constexpr std::string_view kAtDefaults =
    " with its specialization constants at their defaults";
inline constexpr std::string_view kIfPadded = " if the driver pads it as a storage buffer";

/// Ends the message with Vulkan's names for the limit and the rule, and records them.
void nameLimit(Diagnostic &diagnostic, std::string_view limit, std::string_view vuid);

void checkDeviceLimits(Measurements &measurements, const Target &target, Problems &problems);
void checkAddressWidth(const ModuleView &module, const Target &target, Problems &problems);

} // namespace spirv_legal
