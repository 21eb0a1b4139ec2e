#include "resolve/environment.h"

#include "resolve/prerequisites.h"

namespace spirv_legal {
namespace {

bool hasMandatoryInstruction(const ModuleView &module, Capability capability) {
  const std::optional<Op> op = mandatoryInstructionOf(capability);
  if (!op)
    return true;
  for (Instruction instruction : module.instructions())
    if (instruction.is(*op))
      return true;
  return false;
}

} // namespace

Environment::Environment(const ModuleView &module, ModuleKind kind, const Target &target)
    : module_(&module), target_(&target), version_(module.version()), kind_(kind),
      hasVulkanMemoryModel_(op::MemoryModel{module.memoryModel()}.memoryModel() ==
                            MemoryModel::Vulkan) {}

Environment Environment::unrestricted() const {
  static const Target kEverything;
  Environment copy = *this;
  copy.target_ = &kEverything;
  return copy;
}

Environment Environment::atCertainVersion() const {
  Environment copy = *this;
  if (module_->isVersionAssumed())
    copy.version_ = {};
  return copy;
}

Support Environment::support(std::string_view extension) const {
  return supportOf(*target_, extension);
}

Support Environment::support(Capability capability) const {
  if (target_->profiles.empty())
    return Support::Supported;
  const std::vector<std::string_view> extensions = enablingExtensions(capability);
  Support best = extensions.empty() ? Support::Supported : Support::Unsupported;
  for (std::string_view extension : extensions)
    best = std::max(best, support(extension));
  return std::min(best, supportOf(*target_, capability));
}

bool Environment::suitsKind(Capability capability) const {
  const CapabilitySet implied = grammar::withImplied({capability});
  const bool needsVulkanMemoryModel =
      capability == Capability::VulkanMemoryModel ||
      (kind_.shader && implied.contains(Capability::CooperativeMatrixKHR));
  return (kind_.shader || !implied.contains(Capability::Shader)) &&
         (kind_.kernel || !implied.contains(Capability::Kernel)) &&
         (hasVulkanMemoryModel_ || !needsVulkanMemoryModel) &&
         hasMandatoryInstruction(*module_, capability);
}

bool Environment::isForeign(Capability capability) const {
  return !kind_.kernel && (capability == Capability::Addresses || capability == Capability::Groups);
}

std::optional<Version> Environment::versionLacked(std::string_view extension) const {
  const grammar::ExtensionInfo *info = grammar::findExtension(extension);
  return info && info->leastVersion() > version_ ? std::optional(info->leastVersion())
                                                 : std::nullopt;
}

std::optional<Version> Environment::versionLacked(Capability capability) const {
  const grammar::Entry *entry = grammar::find(capability);
  if (!entry || entry->isCoreIn(version_))
    return std::nullopt;
  std::optional<Version> least = entry->coreSince();
  for (std::string_view extension : entry->extensions()) {
    const std::optional<Version> lacked = versionLacked(extension);
    if (!lacked)
      return std::nullopt;
    least = std::min(least.value_or(*lacked), *lacked);
  }
  return least;
}

std::vector<std::string_view> Environment::enablingExtensions(Capability capability) const {
  const grammar::Entry *entry = grammar::find(capability);
  return entry && !entry->isCoreIn(version_) ? entry->extensions()
                                             : std::vector<std::string_view>{};
}

} // namespace spirv_legal
