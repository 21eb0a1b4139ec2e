#include "transforms/trim.h"

#include "resolve/prerequisites.h"
#include "resolve/usage.h"

#include <functional>

namespace spirv_legal {
namespace {

using enum Capability;

/// The grammar or a rule asks for these, but they also have uses that neither sees. docs/rules.md
/// gives the reason for each.
constexpr Capability kPartlySeen[] = {Shader,
                                      Kernel,
                                      RayTraversalPrimitiveCullingKHR,
                                      RayTracingOpacityMicromapEXT,
                                      RayTracingSpheresGeometryNV,
                                      RayTracingLinearSweptSpheresGeometryNV,
                                      RayTracingClusterAccelerationStructureNV,
                                      RayTracingDisplacementMicromapNV,
                                      DescriptorHeapEXT,
                                      TileShadingQCOM,
                                      Shader64BitIndexingEXT,
                                      CooperativeMatrixConversionsNV,
                                      CooperativeMatrixConversionsEXT,
                                      VectorComputeINTEL,
                                      DeviceBarrierINTEL};

/// These also lift restrictions that no rule follows in full.
constexpr std::string_view kPartlySeenExtensions[] = {
    "SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_half_float_fetch",
    "SPV_AMD_gpu_shader_int16", "SPV_EXT_cooperative_matrix_maintenance1"};

/// Whether the extension is there only for what the grammar ties to it, or for a rule.
bool isTrimmableExtension(std::string_view extension) {
  static const std::set<std::string_view> kSeen = [] {
    std::set<std::string_view> seen{"SPV_KHR_non_semantic_info",
                                    "SPV_EXT_relaxed_printf_string_address_space"};
    grammar::forEachVocabulary([&](const grammar::Vocabulary &vocabulary) {
      for (const grammar::Entry &entry : vocabulary.entries())
        for (std::string_view name : entry.extensions())
          seen.insert(name);
    });
    return seen;
  }();
  return kSeen.contains(extension) && !std::ranges::count(kPartlySeenExtensions, extension);
}

CapabilitySet keptCapabilities(const CapabilitySet &written, const Usage &usage) {
  auto isWanted = [&](Capability capability) {
    return usage.capabilities.contains(capability) || !isTrimmable(capability);
  };
  CapabilitySet kept = written;
  std::erase_if(kept, std::not_fn(isWanted));
  // An unused capability stays if nothing else supplies a wanted one that it implies.
  CapabilitySet supplied = grammar::withImplied(kept);
  for (Capability capability : written)
    if (std::ranges::any_of(grammar::withImplied({capability}), [&](Capability implied) {
          return isWanted(implied) && !supplied.contains(implied);
        })) {
      kept.insert(capability);
      grammar::addWithImplied(supplied, capability);
    }
  return kept;
}

/// Keeps the capability if it is written, or else the first that implies it.
void keepSupplier(CapabilitySet &kept, const CapabilitySet &written, Capability wanted) {
  auto supplier = written.find(wanted);
  if (supplier == written.end())
    supplier = std::ranges::find_if(
        written, [&](Capability one) { return grammar::withImplied({one}).contains(wanted); });
  if (supplier != written.end())
    kept.insert(*supplier);
}

/// Puts back the declarations that the kept ones rest on.
Declarations restorePrerequisites(Declarations kept, const Subject &subject, const Target &target) {
  const Version version =
      Environment(subject.module, subject.analysis.kind, target).atCertainVersion().version();
  for (Declarations before; before != kept;) {
    before = kept;
    const Declarations implied{grammar::withImplied(kept.capabilities), kept.extensions};
    for (const Prerequisite *needed : prerequisitesOf(implied, subject.analysis.kind, version)) {
      for (std::string_view extension : needed->extensions)
        if (subject.declared.extensions.contains(extension))
          kept.extensions.emplace(extension);
      if (needed->capability && !implied.capabilities.contains(*needed->capability))
        keepSupplier(kept.capabilities, subject.declared.capabilities, *needed->capability);
    }
  }
  return kept;
}

} // namespace

bool isTrimmable(Capability capability) {
  static const CapabilitySet kRequestable = requestableCapabilities();
  return kRequestable.contains(capability) && !std::ranges::count(kPartlySeen, capability);
}

std::vector<Offset> usesUnderFloatControls2(const Subject &subject) {
  std::vector<Offset> uses;
  if (!subject.declared.capabilities.contains(FloatControls2))
    return uses;
  for (const Requirement &requirement : subject.analysis.requirements)
    if (std::ranges::count(requirement.capabilities, FloatControls2))
      uses.insert(uses.end(), requirement.uses.begin(), requirement.uses.end());
  std::ranges::sort(uses);
  return uses;
}

Declarations trim(const Subject &subject, const Target &target) {
  if (!subject.analysis.isComplete)
    return subject.declared;
  Usage usage = findUsage(subject, target, false);
  Declarations kept{keptCapabilities(subject.declared.capabilities, usage),
                    subject.declared.extensions};
  if (!usesUnderFloatControls2(subject).empty())
    kept.capabilities.insert(FloatControls2);
  // Any extension might be the one that enables an unknown capability.
  if (std::ranges::any_of(kept.capabilities, [](Capability one) { return !grammar::find(one); }))
    return restorePrerequisites(std::move(kept), subject, target);
  addEnablingExtensions(usage, grammar::withImplied(kept.capabilities), subject, target);
  std::erase_if(kept.extensions, [&](const std::string &extension) {
    return !usage.extensions.contains(extension) && isTrimmableExtension(extension);
  });
  return restorePrerequisites(std::move(kept), subject, target);
}

} // namespace spirv_legal
