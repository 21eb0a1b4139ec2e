#pragma once

#include "rules/requirement.h"

namespace spirv_legal {

/// Whether a requirement is met in a module of this version, where `has` says whether a capability
/// or an extension counts, and `hasFeature` whether a device feature does.
template <typename Has, typename HasFeature = bool (*)(std::string_view)>
bool isMet(
    const Requirement &requirement, Version version, const Has &has,
    const HasFeature &hasFeature = [](std::string_view) { return false; }) {
  return (requirement.version && *requirement.version <= version) ||
         std::ranges::any_of(requirement.capabilities, has) ||
         std::ranges::any_of(requirement.extensions, has) ||
         std::ranges::any_of(requirement.features, hasFeature);
}

/// Whether it is met with nothing declared.
inline bool isMetByVersion(const Requirement &requirement, Version version) {
  return isMet(requirement, version, [](const auto &) { return false; });
}

} // namespace spirv_legal
