#pragma once

#include "resolve/measurements.h"
#include "resolve/problem.h"
#include "resolve/resolution.h"
#include "spirv-legal/process.h"

namespace spirv_legal {

/// Everything that makes the module illegal or doubtful on the target, in no particular order.
Problems check(const Subject &subject, const Options &options);
/// For one of many targets, which stands in for that of the options.
Problems check(const Subject &subject, const Options &options, const Target &target,
               Measurements &measurements);

/// Notes on the additions that only warnings ask for, since those ask more of a device.
Problems noteAdditionsForWarnings(const Resolution &resolution, const Target &target);

std::vector<const Rule *> checkRules();

} // namespace spirv_legal
