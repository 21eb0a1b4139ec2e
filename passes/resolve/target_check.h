// What a target has to say about a module's declarations, version and sizes.
#pragma once

#include "resolve/measurements.h"
#include "resolve/problem.h"
#include "resolve/resolution.h"

namespace spirv_legal {

inline constexpr Rule kUnsupported{"unsupported", "The module declares what the target lacks"};
inline constexpr Rule kExperimental{"experimental", "The target's support is experimental"};
inline constexpr Rule kUnknownSupport{"unknown-support",
                                      "It is unknown whether the target supports the module"};
inline constexpr Rule kTargetVersion{"target-version",
                                     "The module's version is above the target's"};
inline constexpr Rule kTargetLimit{"target-limit", "An entry point exceeds a limit of the target"};
inline constexpr Rule kDynamicSize{"dynamic-size", "A size is settled only at specialization or "
                                                   "launch, so it can't be checked in full"};

/// Who refuses these declarations, and how to allow them.
void explainRefusal(const Declarations &forbidden, const Target &target, Diagnostic &diagnostic);

/// Passes over the forbidden declarations in `reported`.
void checkDeclarations(const Subject &subject, const Target &target, const Declarations &reported,
                       Problems &problems);
void checkLimits(Measurements &measurements, const Target &target, Problems &problems);

} // namespace spirv_legal
