#include "resolve/choice.h"

#include "resolve/prerequisites.h"

#include <tuple>

namespace spirv_legal {
namespace {

/// Lower is better: the more widely read name of two that mean the same.
int spellingRank(std::string_view extension) {
  // Released readers know only the INTEL names of these.
  if (extension == "SPV_EXT_bfloat16_arithmetic" || extension == "SPV_EXT_split_barrier" ||
      extension == "SPV_KHR_opacity_micromap" || extension.starts_with("SPV_ALTERA_") ||
      extension == "SPV_EXT_cooperative_matrix_maintenance1")
    return 3;
  if (extension.starts_with("SPV_KHR_"))
    return 0;
  return extension.starts_with("SPV_EXT_") ? 1 : 2;
}

/// The first of the viable candidates with the lowest key.
template <typename Candidate, typename Viable, typename Key>
std::optional<Candidate> best(const std::vector<Candidate> &candidates, Viable isViable,
                              Key keyOf) {
  std::optional<Candidate> chosen;
  for (const Candidate &candidate : candidates)
    if (isViable(candidate) && (!chosen || keyOf(candidate) < keyOf(*chosen)))
      chosen = candidate;
  return chosen;
}

int shortfall(Support support) {
  return static_cast<int>(Support::Supported) - static_cast<int>(support);
}

} // namespace

bool Chooser::isViable(std::string_view extension) const {
  return environment_.allows(extension) && !environment_.versionLacked(extension);
}

bool Chooser::isViable(Capability capability) const {
  const std::vector<std::string_view> extensions = environment_.enablingExtensions(capability);
  return environment_.allows(capability) && environment_.suitsKind(capability) &&
         !environment_.versionLacked(capability) &&
         (extensions.empty() || chooseExtension(extensions));
}

std::size_t Chooser::countOptions(const Requirement &requirement) const {
  auto viable = [&](const auto &feature) { return isViable(feature); };
  return std::ranges::count_if(requirement.capabilities, viable) +
         std::ranges::count_if(requirement.extensions, viable);
}

std::optional<std::string_view>
Chooser::chooseExtension(const std::vector<std::string_view> &extensions) const {
  return best(
      extensions, [&](std::string_view name) { return isViable(name); },
      [&](std::string_view name) {
        const grammar::ExtensionInfo *info = grammar::findExtension(name);
        return std::tuple(
            !present_.extensions.contains(name), shortfall(environment_.support(name)),
            info && info->statedVersion() > environment_.version(), spellingRank(name));
      });
}

std::optional<Capability> Chooser::chooseCapability(const Requirement &requirement) const {
  auto keyOf = [&](Capability capability) {
    const std::vector<std::string_view> extensions = environment_.enablingExtensions(capability);
    const bool hasExtension = std::ranges::any_of(
        extensions, [&](std::string_view name) { return present_.extensions.contains(name); });
    // A rule lists the narrowest first. The grammar's order means nothing, so work one out.
    std::tuple<int, bool, std::size_t, int> narrowness;
    if (requirement.fromGrammar) {
      auto demand = demand_.find(capability);
      narrowness = {demand == demand_.end() ? 0 : -static_cast<int>(demand->second),
                    !extensions.empty(), grammar::withImplied({capability}).size(),
                    spellingRank(chooseExtension(extensions).value_or(""))};
    }
    return std::tuple(!present_.capabilities.contains(capability),
                      environment_.isForeign(capability), !hasExtension,
                      shortfall(environment_.support(capability)), narrowness);
  };
  return best(
      requirement.capabilities, [&](Capability candidate) { return isViable(candidate); }, keyOf);
}

/// Leaves out what the target refuses: it takes the dependent, so it can't be asking for them.
Declarations Chooser::withPrerequisites(Declarations chosen) const {
  for (Declarations before; before != chosen;) {
    before = chosen;
    for (const Prerequisite *needed :
         prerequisitesOf(before, environment_.kind(), environment_.version())) {
      if (!needed->isAddedAlong)
        continue;
      if (needed->capability && isViable(*needed->capability))
        chosen.capabilities.insert(*needed->capability);
      if (std::optional<std::string_view> extension = chooseExtension(needed->extensions))
        chosen.extensions.emplace(*extension);
    }
  }
  return chosen;
}

Declarations Chooser::withExtension(Capability capability) const {
  Declarations chosen{.capabilities = {capability}};
  if (auto extension = chooseExtension(environment_.enablingExtensions(capability)))
    chosen.extensions.emplace(*extension);
  return withPrerequisites(std::move(chosen));
}

std::optional<Declarations> Chooser::choose(const Requirement &requirement) const {
  if (std::optional<Capability> capability = chooseCapability(requirement))
    return withExtension(*capability);
  if (std::optional<std::string_view> extension = chooseExtension(requirement.extensions))
    return withPrerequisites({.extensions = {std::string(*extension)}});
  return std::nullopt;
}

} // namespace spirv_legal
