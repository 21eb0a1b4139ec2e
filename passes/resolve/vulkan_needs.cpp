#include "resolve/vulkan_needs.h"

#include "resolve/feature_check.h"
#include "support/text.h"
#include "targets/vulkan_registry.h"

namespace spirv_legal {
namespace {

constexpr std::string_view kVersionPrefix = "VK_VERSION_1_";
constexpr unsigned kLatestVulkanMinor = 4;

std::optional<unsigned> minorOf(std::string_view provider) {
  return provider.starts_with(kVersionPrefix)
             ? parseNumber<unsigned>(provider.substr(kVersionPrefix.size()))
             : std::nullopt;
}

unsigned vulkanMinorOf(const Target &target) {
  constexpr std::string_view kEnvironmentPrefix = "vulkan1.";
  unsigned minor = kLatestVulkanMinor;
  for (const Profile &profile : target.profiles)
    if (!profile.isDevice() && profile.name.starts_with(kEnvironmentPrefix))
      minor = std::min<unsigned>(minor, profile.name[kEnvironmentPrefix.size()] - '0');
  while (minor > 0 &&
         supportOf(target, DeviceFeature{concat(kVersionPrefix, minor)}) != Support::Supported)
    --minor;
  return minor;
}

class NeedList {
public:
  explicit NeedList(unsigned vulkanMinor) : vulkanMinor_(vulkanMinor) {}

  void add(std::string cause, std::span<const Enabler> enablers) {
    VulkanNeed need{.cause = std::move(cause)};
    for (const Enabler &enabler : enablers) {
      const bool isCore = std::ranges::any_of(enabler.providers, [&](std::string_view provider) {
        return minorOf(provider).value_or(kLatestVulkanMinor + 1) <= vulkanMinor_;
      });
      if (isCore && enabler.feature.empty())
        return;
      auto way = std::ranges::find(need.alternatives, enabler.feature, &VulkanNeed::Way::feature);
      const bool isNew = way == need.alternatives.end();
      if (isNew)
        way = need.alternatives.insert(
            way, {std::string(enabler.feature),
                  !enabler.feature.empty() && !isFeatureToEnable(enabler.feature)});
      if (isCore)
        way->providers.clear();
      else if (isNew || !way->providers.empty())
        way->providers.insert(enabler.providers.begin(), enabler.providers.end());
    }
    if (!need.alternatives.empty())
      needs_.push_back(std::move(need));
  }

  [[nodiscard]] bool mentions(std::string_view feature) const {
    return std::ranges::any_of(needs_, [&](const VulkanNeed &need) {
      return std::ranges::count(need.alternatives, feature, &VulkanNeed::Way::feature) > 0;
    });
  }

  std::vector<VulkanNeed> take() { return withoutImplied(std::move(needs_)); }

private:
  unsigned vulkanMinor_;
  std::vector<VulkanNeed> needs_;
};

std::vector<std::string> namesOf(std::span<const Enabler> enablers) {
  std::vector<std::string> names;
  for (const Enabler &enabler : enablers)
    for (std::string_view name :
         enabler.feature.empty() ? enabler.providers : std::vector{enabler.feature})
      if (!std::ranges::count(names, name))
        names.emplace_back(name);
  return names;
}

} // namespace

std::vector<VulkanNeed> withoutImplied(std::vector<VulkanNeed> needs) {
  auto implies = [](const VulkanNeed &narrow, const VulkanNeed &wide) {
    return std::ranges::all_of(narrow.alternatives, [&](const VulkanNeed::Way &way) {
      return std::ranges::any_of(wide.alternatives, [&](const VulkanNeed::Way &other) {
        // A feature can't be enabled without what provides it.
        return way == other || (other.feature.empty() && !way.providers.empty() &&
                                std::ranges::includes(other.providers, way.providers));
      });
    });
  };
  std::vector<VulkanNeed> kept;
  for (VulkanNeed &need : needs) {
    if (std::ranges::any_of(kept, [&](const VulkanNeed &other) { return implies(other, need); }))
      continue;
    std::erase_if(kept, [&](const VulkanNeed &other) { return implies(need, other); });
    kept.push_back(std::move(need));
  }
  std::ranges::sort(kept, {}, &VulkanNeed::alternatives);
  return kept;
}

std::vector<VulkanNeed> vulkanNeeds(const Subject &subject, const Target &target) {
  NeedList needs(vulkanMinorOf(target));
  if (subject.module.version() == Version{4})
    needs.add("SPIR-V 1.4", {{{{}, {"VK_KHR_spirv_1_4", "VK_VERSION_1_2"}}}});
  for (Capability capability : subject.declared.capabilities)
    needs.add("capability " + grammar::nameOf(capability), enablersOf(capability));
  for (const std::string &extension : subject.declared.extensions)
    needs.add("extension " + extension, enablersOf(extension));
  for (const Requirement *requirement : featureRequirements(subject, target)) {
    // A program enables such a feature only if the module needs it.
    if (!requirement->onlyWithFeature.empty() && !needs.mentions(requirement->onlyWithFeature))
      continue;
    std::vector<Enabler> enablers;
    enablers.reserve(requirement->features.size());
    for (std::string_view name : requirement->features)
      enablers.push_back(name.starts_with("VK_") ? Enabler{{}, {name}}
                                                 : Enabler{name, providersOf(name)});
    needs.add(requirement->subject, enablers);
  }
  return needs.take();
}

std::vector<std::string> vulkanNamesFor(Capability capability) {
  return namesOf(enablersOf(capability));
}

std::vector<std::string> vulkanNamesFor(std::string_view extension) {
  return namesOf(enablersOf(extension));
}

} // namespace spirv_legal
