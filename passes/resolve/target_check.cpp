#include "resolve/target_check.h"

#include "resolve/declaration_rules.h"
#include "resolve/met.h"
#include "resolve/vulkan_needs.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

template <typename Feature>
std::string whoSays(const Target &target, const Feature &feature, Support support) {
  return listOf(blame(
      target, [&](const Profile &profile) { return supportOf(profile, feature) == support; }));
}

template <typename Feature> bool isRefusedOnlyByList(const Target &target, const Feature &feature) {
  bool isRefused = false;
  for (const Profile &profile : target.profiles)
    if (supportOf(profile, feature) == Support::Unsupported) {
      if (!profile.isExtensionList())
        return false;
      isRefused = true;
    }
  return isRefused;
}

std::string nameOfFeature(Capability capability) { return grammar::nameOf(capability); }
std::string nameOfFeature(std::string_view extension) { return std::string(extension); }

/// Says what a Vulkan device would have to have, if one that states its features falls short.
template <typename Feature>
void nameVulkanFeatures(const Feature &feature, const Target &target, Diagnostic &diagnostic) {
  if (std::ranges::none_of(target.profiles, [&](const Profile &profile) {
        return profile.api == "vulkan" && profile.isDevice() &&
               supportOf(profile, feature) != Support::Supported;
      }))
    return;
  const std::vector<std::string> names = vulkanNamesFor(feature);
  if (names.empty())
    return;
  diagnostic.notes.push_back(
      concat("in Vulkan, ", nameOfFeature(feature), " needs ", listOf(names, "or")));
  if (diagnostic.features.empty())
    diagnostic.features = names;
}

void nameVulkanFeatures(const Declarations &declarations, const Target &target,
                        Diagnostic &diagnostic) {
  for (Capability capability : declarations.capabilities)
    nameVulkanFeatures(capability, target, diagnostic);
  for (std::string_view extension : declarations.extensions)
    nameVulkanFeatures(extension, target, diagnostic);
}

class DeclarationChecker {
public:
  DeclarationChecker(const Subject &subject, const Target &target, Problems &problems)
      : subject_(subject), target_(target),
        environment_(subject.module, subject.analysis.kind, target), places_(subject.module),
        problems_(problems) {
    for (const Requirement &requirement : subject.analysis.requirements)
      if (requirement.level != Level::Keep)
        noteUses(requirement);
  }

  template <typename Feature> void judge(const Feature &feature, const Declarations &alone) {
    const Support support = supportOf(target_, feature);
    if (support == Support::Supported)
      return;
    const std::string name = nameOfFeature(feature);
    auto used = usesByName_.find(name);
    std::vector<Offset> uses = used == usesByName_.end() ? places_.of(feature) : *used->second;
    const std::string who = whoSays(target_, feature, support);

    if (support == Support::Unknown) {
      Unknowns &unknowns = unknownsByTarget_[who];
      unknowns.features.add(alone);
      unknowns.uses.insert(unknowns.uses.end(), uses.begin(), uses.end());
    } else if (support == Support::Experimental) {
      Problem &problem =
          problems_.emplace_back(Severity::Warning, kExperimental,
                                 concat(alone.describe(), " is experimental on ", who), uses);
      problem.diagnostic.remedies = {remedy::AcceptFeature{name}};
    } else {
      Problem &problem = problems_.emplace_back(
          Severity::Error, kUnsupported,
          concat("the module declares ", alone.describe(), ", which the target doesn't support"),
          places_.of(feature));
      for (const Requirement &requirement : subject_.analysis.requirements)
        if (restsOn(requirement, feature))
          problem.sources.push_back({requirement.subject, requirement.uses});
      problem.diagnostic.forbiddenExtensions.assign(alone.extensions.begin(),
                                                    alone.extensions.end());
      explainRefusal(alone, target_, problem.diagnostic);
      problem.diagnostic.remedies.emplace_back(remedy::Trim{});
    }
  }

  /// Whether the capability's extension is in the same state, and so speaks for it.
  [[nodiscard]] bool followsExtension(Capability capability) const {
    return std::ranges::any_of(environment_.enablingExtensions(capability), [&](auto extension) {
      return subject_.declared.extensions.contains(extension) &&
             supportOf(target_, extension) <= supportOf(target_, capability);
    });
  }

  void reportUnknowns() {
    for (auto &[who, unknowns] : unknownsByTarget_) {
      std::ranges::sort(unknowns.uses);
      Problem &problem = problems_.emplace_back(
          Severity::Warning, kUnknownSupport,
          concat("it is unknown whether ", who, " supports ", unknowns.features.describe()),
          std::move(unknowns.uses));
      nameVulkanFeatures(unknowns.features, target_, problem.diagnostic);
    }
  }

private:
  struct Unknowns {
    Declarations features;
    std::vector<Offset> uses;
  };

  /// Whether the requirement is met with this declaration, and by no other that the target allows.
  template <typename Feature>
  [[nodiscard]] bool restsOn(const Requirement &requirement, const Feature &feature) const {
    return !isMetByVersion(requirement, environment_.version()) &&
           isMet(requirement, environment_.version(),
                 [&](const auto &other) { return isOrComesBy(other, feature); }) &&
           !isMet(requirement, environment_.version(), [&](const auto &other) {
             return isDeclared(other) && environment_.allows(other);
           });
  }
  [[nodiscard]] bool isDeclared(Capability capability) const {
    return subject_.declared.capabilities.contains(capability);
  }
  [[nodiscard]] bool isDeclared(std::string_view extension) const {
    return subject_.declared.extensions.contains(extension);
  }
  static bool isOrComesBy(Capability one, Capability other) { return one == other; }
  static bool isOrComesBy(std::string_view one, std::string_view other) { return one == other; }
  static bool isOrComesBy(std::string_view, Capability) { return false; }
  [[nodiscard]] bool isOrComesBy(Capability capability, std::string_view extension) const {
    return isDeclared(capability) &&
           std::ranges::count(environment_.enablingExtensions(capability), extension) > 0;
  }

  void noteUses(const Requirement &requirement) {
    for (Capability capability : requirement.capabilities) {
      if (!subject_.declared.capabilities.contains(capability))
        continue;
      usesByName_.emplace(grammar::nameOf(capability), &requirement.uses);
      for (std::string_view extension : environment_.enablingExtensions(capability))
        usesByName_.emplace(extension, &requirement.uses);
    }
    for (std::string_view extension : requirement.extensions)
      usesByName_.emplace(extension, &requirement.uses);
  }

  const Subject &subject_;
  const Target &target_;
  Environment environment_;
  DeclarationPlaces places_;
  Problems &problems_;
  std::map<std::string, const std::vector<Offset> *> usesByName_;
  std::map<std::string, Unknowns> unknownsByTarget_;
};

} // namespace

void explainRefusal(const Declarations &forbidden, const Target &target, Diagnostic &diagnostic) {
  std::map<std::string, std::vector<std::string>> namesByRefuser;
  remedy::AllowExtensions allow;
  for (Capability capability : forbidden.capabilities)
    namesByRefuser[whoSays(target, capability, Support::Unsupported)].push_back(
        nameOfFeature(capability));
  for (std::string_view extension : forbidden.extensions) {
    const std::string who = listOf(blame(target, [&](const Profile &profile) {
      return !profile.isExtensionList() && supportOf(profile, extension) == Support::Unsupported;
    }));
    (who.empty() ? allow.extensions : namesByRefuser[who]).emplace_back(extension);
  }
  for (const auto &[who, names] : namesByRefuser)
    diagnostic.notes.push_back(
        concat(listOf(names), names.size() == 1 ? " is" : " are", " not available on ", who));
  nameVulkanFeatures(forbidden, target, diagnostic);
  if (!allow.extensions.empty())
    diagnostic.remedies.emplace_back(std::move(allow));
}

void checkDeclarations(const Subject &subject, const Target &target, const Declarations &reported,
                       Problems &problems) {
  auto isSupported = [&](const auto &feature) {
    return supportOf(target, feature) == Support::Supported;
  };
  if (std::ranges::all_of(subject.declared.capabilities, isSupported) &&
      std::ranges::all_of(subject.declared.extensions, isSupported))
    return;
  DeclarationChecker checker(subject, target, problems);
  const Declarations unreported = subject.declared.without(reported);
  for (Capability capability : unreported.capabilities)
    if (!checker.followsExtension(capability))
      checker.judge(capability, {.capabilities = {capability}});
  for (const std::string &extension : unreported.extensions)
    checker.judge(std::string_view(extension), {.extensions = {extension}});
  checker.reportUnknowns();
}

} // namespace spirv_legal
