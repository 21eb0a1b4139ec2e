// Which of a module's declarations are in use, and by what.
#pragma once

#include "resolve/resolution.h"

namespace spirv_legal {

struct Usage {
  /// The first requirement that relies on each capability, written or implied, and each extension.
  std::map<Capability, Requirement> capabilities;
  std::map<std::string, Requirement, std::less<>> extensions;

  [[nodiscard]] bool has(Capability capability) const { return capabilities.contains(capability); }
  [[nodiscard]] bool has(std::string_view extension) const {
    return extensions.contains(extension);
  }
};

/// Without all but its first use, which can be many.
Requirement withFirstUseOnly(const Requirement &requirement);

/// With `strict`, only what would be reported if it were missing counts; otherwise also every
/// declaration that a use may rely on.
Usage findUsage(const Subject &subject, const Target &target, bool strict);

/// Adds the extensions that enable these capabilities.
void addEnablingExtensions(Usage &usage, const CapabilitySet &capabilities, const Subject &subject,
                           const Target &target);

} // namespace spirv_legal
