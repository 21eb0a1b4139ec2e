#include "resolve/declaration_rules.h"

#include "resolve/prerequisites.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

template <typename Key> std::vector<Offset> placeIn(const std::map<Key, Offset> &places, Key key) {
  auto found = places.find(key);
  return found == places.end() ? std::vector<Offset>{} : std::vector<Offset>{found->second};
}

std::optional<Requirement> unnamedEnabling(Capability capability) {
  const grammar::Entry *entry = grammar::find(capability);
  if (!entry || entry->isCoreIn({}) || (!entry->coreSince() && entry->extensions().empty()))
    return std::nullopt;
  return Requirement{.rule = &kCapabilityExtension,
                     .level = Level::Error,
                     .extensions = entry->extensions(),
                     .version = entry->coreSince()};
}

std::string subjectFor(Capability capability) {
  return concat("modules with capability ", grammar::nameOf(capability));
}
std::string subjectFor(std::string_view extension) {
  return concat("modules with extension ", extension);
}

} // namespace

DeclarationPlaces::DeclarationPlaces(const ModuleView &module) {
  for (Instruction declaration : module.declaringInstructions())
    if (declaration.is(Op::Capability))
      capabilities_.emplace(op::Capability{declaration}.capability(), module.offsetOf(declaration));
    else if (declaration.is(Op::Extension))
      extensions_.emplace(op::Extension{declaration}.name(), module.offsetOf(declaration));
}

std::vector<Offset> DeclarationPlaces::of(Capability capability) const {
  return placeIn(capabilities_, capability);
}

std::vector<Offset> DeclarationPlaces::of(std::string_view extension) const {
  return placeIn(extensions_, extension);
}

std::optional<Requirement> enablingRequirement(Capability capability) {
  std::optional<Requirement> requirement = unnamedEnabling(capability);
  if (requirement)
    requirement->subject = subjectFor(capability);
  return requirement;
}

std::vector<Requirement> declarationRequirements(const ModuleView &module,
                                                 const Declarations &declared,
                                                 const RequirementTest &isWanted) {
  std::optional<DeclarationPlaces> places;
  std::vector<Requirement> result;
  auto add = [&](Requirement requirement, const auto &declaration) {
    if (!isWanted(requirement))
      return;
    requirement.subject = subjectFor(declaration);
    requirement.uses = (places ? *places : places.emplace(module)).of(declaration);
    result.push_back(std::move(requirement));
  };
  for (Capability capability : declared.capabilities)
    if (std::optional<Requirement> requirement = unnamedEnabling(capability))
      add(std::move(*requirement), capability);
  for (std::string_view name : declared.extensions) {
    const grammar::ExtensionInfo *extension = grammar::findExtension(name);
    if (!extension || std::max(extension->leastVersion(), extension->statedVersion()) == Version{})
      continue;
    const bool isEnforced = extension->leastVersion() != Version{};
    add({.rule = &kExtensionVersion,
         .level = isEnforced ? Level::Error : Level::Warning,
         .version = isEnforced ? extension->leastVersion() : extension->statedVersion()},
        name);
  }
  return result;
}

std::vector<Requirement> apiRequirements(const Subject &subject, const Target &target) {
  const bool isOpenCL = std::ranges::count(target.profiles, "opencl", &Profile::api) > 0;
  if (!isOpenCL && !isVulkan(target))
    return {};
  std::vector<Requirement> result;
  for (Capability capability : subject.declared.capabilities)
    if (const Prerequisite *needed = enforcedPrerequisiteOf(capability, subject.analysis.kind,
                                                            isOpenCL ? Prerequisite::Api::OpenCL
                                                                     : Prerequisite::Api::Vulkan)) {
      Requirement &requirement = result.emplace_back(
          Requirement{.rule = &kCapabilityPrerequisite,
                      .level = Level::Error,
                      .subject = concat(isOpenCL ? "OpenCL" : "Vulkan", " modules with capability ",
                                        grammar::nameOf(capability)),
                      .extensions = needed->extensions,
                      .uses = DeclarationPlaces(subject.module).of(capability)});
      if (needed->capability)
        requirement.capabilities = {*needed->capability};
    }
  return result;
}

} // namespace spirv_legal
