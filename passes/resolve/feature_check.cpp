#include "resolve/feature_check.h"

#include "resolve/target_check.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

/// A target is several devices, and each may meet the requirement in its own way.
Support supportOn(const Profile &profile, const Requirement &requirement) {
  if (!requirement.onlyWithFeature.empty() &&
      supportOf(profile, DeviceFeature{requirement.onlyWithFeature}) == Support::Unsupported)
    return Support::Supported;
  Support best = Support::Unsupported;
  for (std::string_view name : requirement.features)
    best = std::max(best, supportOf(profile, DeviceFeature{name}));
  return best;
}

Support supportOn(const Target &target, const Requirement &requirement) {
  Support least = Support::Supported;
  for (const Profile &profile : target.profiles) {
    Support ofMembers = profile.members.empty() ? Support::Unsupported : Support::Supported;
    for (const Profile &member : profile.members)
      ofMembers = std::min(ofMembers, supportOn(member, requirement));
    least = std::min(least, std::max(ofMembers, supportOn(profile, requirement)));
  }
  return least;
}

/// Shaders need Vulkan's features, and kernels OpenCL's.
bool isForApiOf(const Subject &subject, const Target &target) {
  return subject.analysis.kind.shader == isVulkan(target);
}

Problem problemFor(const Requirement &requirement, const Target &target, Support support) {
  const std::vector<std::string> names(requirement.features.begin(), requirement.features.end());
  const std::string who = listOf(blame(
      target, [&](const Profile &profile) { return supportOn(profile, requirement) == support; }));
  const std::string needs = concat(requirement.subject, " require ", listOf(names, "or"));
  const std::string vuid = requirement.vuid.empty() ? "" : concat(" (", requirement.vuid, ")");
  Problem problem =
      support == Support::Unsupported
          ? Problem(isError(requirement, target) ? Severity::Error : Severity::Warning,
                    *requirement.rule, concat(needs, ", which ", who, " lacks", vuid))
      : support == Support::Unknown
          ? Problem(Severity::Warning, kUnknownSupport,
                    concat(needs, ", and it is unknown whether ", who, " has that", vuid))
          : Problem(Severity::Warning, kExperimental,
                    concat(needs, ", which is experimental on ", who, vuid));
  problem.sources = {{requirement.subject, requirement.uses}};
  problem.diagnostic.features = names;
  problem.diagnostic.vuid = requirement.vuid;
  if (support != Support::Unsupported)
    problem.diagnostic.remedies = {remedy::AcceptFeature{names.front()}};
  return problem;
}

} // namespace

std::vector<const Requirement *> featureRequirements(const Subject &subject, const Target &target) {
  std::vector<const Requirement *> applying;
  if (!isForApiOf(subject, target))
    return applying;
  for (const Requirement &requirement : deviceRequirements(subject.module, subject.analysis))
    if (requirement.onlyWithFeature.empty() ||
        supportOf(target, DeviceFeature{requirement.onlyWithFeature}) != Support::Unsupported)
      applying.push_back(&requirement);
  return applying;
}

void checkFeatures(const Subject &subject, const Target &target, Problems &problems) {
  if (!isForApiOf(subject, target) || std::ranges::none_of(target.profiles, statesFeatures))
    return;
  for (const Requirement &requirement : deviceRequirements(subject.module, subject.analysis))
    if (const Support support = supportOn(target, requirement); support != Support::Supported)
      problems.push_back(problemFor(requirement, target, support));
}

} // namespace spirv_legal
