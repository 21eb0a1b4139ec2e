#include "resolve/declaration_rules.h"

#include "resolve/prerequisites.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

template <typename Key> std::vector<Offset> placeIn(const std::map<Key, Offset> &places, Key key) {
  auto found = places.find(key);
  return found == places.end() ? std::vector<Offset>{} : std::vector<Offset>{found->second};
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
  const grammar::Entry *entry = grammar::find(capability);
  if (!entry || entry->isCoreIn({}) || (!entry->coreSince() && entry->extensions().empty()))
    return std::nullopt;
  return Requirement{.rule = &kCapabilityExtension,
                     .level = Level::Error,
                     .subject = concat("modules with capability ", entry->name()),
                     .extensions = entry->extensions(),
                     .version = entry->coreSince()};
}

std::vector<Requirement> declarationRequirements(const ModuleView &module,
                                                 const Declarations &declared) {
  const DeclarationPlaces places(module);
  std::vector<Requirement> result;
  for (Capability capability : declared.capabilities) {
    std::optional<Requirement> requirement = enablingRequirement(capability);
    if (requirement) {
      requirement->uses = places.of(capability);
      result.push_back(std::move(*requirement));
    }
  }
  for (const std::string &name : declared.extensions) {
    const grammar::ExtensionInfo *extension = grammar::findExtension(name);
    if (!extension || std::max(extension->leastVersion(), extension->statedVersion()) == Version{})
      continue;
    const bool isEnforced = extension->leastVersion() != Version{};
    result.push_back(
        {.rule = &kExtensionVersion,
         .level = isEnforced ? Level::Error : Level::Warning,
         .subject = concat("modules with extension ", name),
         .version = isEnforced ? extension->leastVersion() : extension->statedVersion(),
         .uses = places.of(name)});
  }
  return result;
}

std::vector<Requirement> apiRequirements(const Subject &subject, const Target &target) {
  const bool isOpenCL = std::ranges::count(target.profiles, "opencl", &Profile::api) > 0;
  if (!isOpenCL && !isVulkan(target))
    return {};
  std::vector<Requirement> result;
  for (Capability capability : subject.declared.capabilities)
    for (const Prerequisite *needed :
         prerequisitesOf({{capability}}, subject.analysis.kind, subject.module.version())) {
      if (needed->enforcedBy != (isOpenCL ? Prerequisite::Api::OpenCL : Prerequisite::Api::Vulkan))
        continue;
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
