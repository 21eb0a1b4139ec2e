// What a target has to say about the device features that a module needs.
#pragma once

#include "resolve/problem.h"
#include "resolve/resolution.h"

namespace spirv_legal {

/// The module's requirements of device features that apply on this target.
std::vector<const Requirement *> featureRequirements(const Subject &subject, const Target &target);

void checkFeatures(const Subject &subject, const Target &target, Problems &problems);

} // namespace spirv_legal
