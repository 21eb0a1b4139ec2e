#include "support/text.h"
#include "targets/selector.h"

#include <algorithm>

namespace spirv_legal {
namespace {

bool isActive(const TraitSelector &trait, const std::string &property,
              const SelectorContext &context) {
  if (trait.name == "kind")
    return property == "any" || context.kinds.contains(property);
  if (trait.name == "arch")
    return context.architectures.contains(property);
  if (trait.name == "isa")
    return context.matchesIsa(property);
  if (trait.name == "vendor")
    return context.vendors.contains(property);
  return property == "true" || property == "1";
}

bool hasExtension(const ContextSelector &selector, std::string_view extension) {
  return std::ranges::any_of(selector.traits, [&](const TraitSelector &trait) {
    return trait.name == "extension" && std::ranges::count(trait.properties, extension);
  });
}

/// The positions, from 1, of the selector's constructs in the context; 0 for one that is out of
/// order or absent. Matching from the innermost gives the highest score, as OpenMP asks.
std::vector<std::size_t> constructPositions(const ContextSelector &selector,
                                            const SelectorContext &context) {
  std::vector<std::size_t> positions;
  auto unmatched = context.constructs.rbegin();
  for (std::size_t i = selector.traits.size(); i-- > 0;) {
    if (selector.traits[i].set != "construct")
      continue;
    auto found = std::find(unmatched, context.constructs.rend(), selector.traits[i].name);
    positions.insert(positions.begin(), context.constructs.rend() - found);
    if (found != context.constructs.rend())
      unmatched = found + 1;
  }
  return positions;
}

std::uint64_t powerOfTwo(std::size_t exponent) {
  return std::uint64_t{1} << std::min<std::size_t>(exponent, 56);
}

std::uint64_t scoreOf(const ContextSelector &selector, const SelectorContext &context) {
  std::uint64_t score = 1;
  for (std::size_t position : constructPositions(selector, context))
    score += position ? powerOfTwo(position - 1) : 0;
  const std::size_t depth = context.constructs.size();
  for (const TraitSelector &trait : selector.traits) {
    score += trait.score;
    if (trait.name == "kind" && trait.properties != std::vector<std::string>{"any"})
      score += powerOfTwo(depth);
    else if (trait.name == "arch" || trait.name == "isa")
      score += powerOfTwo(depth + (trait.name == "arch" ? 1 : 2));
  }
  return score;
}

std::set<std::string> traitsOf(const ContextSelector &selector) {
  std::set<std::string> traits;
  for (const TraitSelector &trait : selector.traits) {
    if (trait.properties.empty())
      traits.insert(trait.name);
    for (const std::string &property : trait.properties)
      if (trait.name != "kind" || property != "any")
        traits.insert(concat(trait.set, " ", trait.name, " ", property));
  }
  return traits;
}

} // namespace

std::string whyIncompatible(const ContextSelector &selector, const SelectorContext &context) {
  std::vector<std::string> active;
  std::vector<std::string> inactive;
  const std::vector<std::size_t> positions = constructPositions(selector, context);
  auto position = positions.begin();
  for (const TraitSelector &trait : selector.traits) {
    if (trait.set == "construct")
      (*position++ ? active : inactive).push_back(concat("construct ", trait.name));
    else if (trait.name != "extension")
      for (const std::string &property : trait.properties)
        (isActive(trait, property, context) ? active : inactive)
            .push_back(concat(trait.name, "(", property, ")"));
  }
  if (hasExtension(selector, "match_none"))
    return active.empty() ? "" : concat("its selector rules out ", listOf(active));
  if (inactive.empty() || (hasExtension(selector, "match_any") && !active.empty()))
    return {};
  return concat("the target doesn't match ", listOf(inactive, "or"));
}

std::vector<std::uint64_t> scoreSelectors(const std::vector<const ContextSelector *> &selectors,
                                          const SelectorContext &context) {
  std::vector<std::set<std::string>> traits;
  traits.reserve(selectors.size());
  for (const ContextSelector *selector : selectors)
    traits.push_back(traitsOf(*selector));
  std::vector<std::uint64_t> scores;
  for (std::size_t i = 0; i < selectors.size(); ++i) {
    const bool isSubset = std::ranges::any_of(traits, [&](const std::set<std::string> &other) {
      return other.size() > traits[i].size() && std::ranges::includes(other, traits[i]);
    });
    scores.push_back(isSubset ? 0 : scoreOf(*selectors[i], context));
  }
  return scores;
}

} // namespace spirv_legal
