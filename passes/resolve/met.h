#pragma once

#include "rules/requirement.h"

namespace spirv_legal {

/// Whether a requirement is met in a module of this version, where `has` says whether a capability
/// or an extension counts.
template <typename Has>
bool isMet(const Requirement &requirement, Version version, const Has &has) {
  return (requirement.version && *requirement.version <= version) ||
         std::ranges::any_of(requirement.capabilities, has) ||
         std::ranges::any_of(requirement.extensions, has);
}

/// Whether it is met with nothing declared.
inline bool isMetByVersion(const Requirement &requirement, Version version) {
  return isMet(requirement, version, [](const auto &) { return false; });
}

} // namespace spirv_legal
