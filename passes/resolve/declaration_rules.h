// What declarations need in their turn. These change with every fix, unlike the analysis.
#pragma once

#include "resolve/resolution.h"

#include <functional>

namespace spirv_legal {

inline constexpr Rule kCapabilityExtension{
    "capability-extension", "A capability needs its extension, or the version that made it core"};
inline constexpr Rule kCapabilityPrerequisite{
    "capability-prerequisite", "An API allows a capability only along with another declaration"};
inline constexpr Rule kImpliedExtension{
    "implied-extension", "A capability that is only implied, but used, needs its extension too"};
inline constexpr Rule kExtensionVersion{"extension-version",
                                        "An extension is written against a later version"};
inline constexpr Rule kUnknownCapability{"unknown-capability",
                                         "A capability is unknown to this release"};

/// Where a module writes its declarations. One that a pass has added has no place.
class DeclarationPlaces {
public:
  explicit DeclarationPlaces(const ModuleView &module);
  [[nodiscard]] std::vector<Offset> of(Capability capability) const;
  [[nodiscard]] std::vector<Offset> of(std::string_view extension) const;

private:
  std::map<Capability, Offset> capabilities_;
  std::map<std::string_view, Offset> extensions_;
};

/// The extension or version that enables a capability; nothing if every version has it.
std::optional<Requirement> enablingRequirement(Capability capability);

/// It is shown requirements that have no subject and no uses yet.
using RequirementTest = std::function<bool(const Requirement &)>;
std::vector<Requirement> declarationRequirements(const ModuleView &module,
                                                 const Declarations &declared,
                                                 const RequirementTest &isWanted);

/// What the target's API asks for along with the declared capabilities.
std::vector<Requirement> apiRequirements(const Subject &subject, const Target &target);

} // namespace spirv_legal
