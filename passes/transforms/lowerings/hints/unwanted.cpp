#include "transforms/lowerings/hints/unwanted.h"

namespace spirv_legal {
namespace {

bool canBeMetOnceLowered(const Requirement &requirement, const Environment &environment) {
  if (!requirement.version || *requirement.version <= environment.target().highestVersion())
    return canBeMet(requirement, environment);
  return canBeMet({.capabilities = requirement.capabilities, .extensions = requirement.extensions},
                  environment);
}

} // namespace

std::vector<Instruction> unwantedUses(const Rewrite &rewrite, decltype(Lowering::removes) removes) {
  std::vector<Instruction> uses;
  uses.reserve(rewrite.uses().size());
  for (const UnmetUse &use : rewrite.uses())
    uses.push_back(use.instruction);
  auto placeOf = [](Instruction use) { return use.words().data(); };
  for (const Requirement &requirement : rewrite.subject().analysis.requirements) {
    if (!requirement.version || !removes(rewrite.subject(), requirement) ||
        canBeMetOnceLowered(requirement, rewrite.environment()))
      continue;
    const auto sorted = std::ssize(uses);
    for (Offset use : requirement.uses)
      uses.push_back(rewrite.module().at(use));
    std::ranges::inplace_merge(uses, uses.begin() + sorted, {}, placeOf);
  }
  uses.erase(std::ranges::unique(uses, {}, placeOf).begin(), uses.end());
  return uses;
}

bool TakenEntries::contains(const grammar::Entry &entry) {
  const auto [answer, isNew] = answers_.try_emplace(&entry);
  if (isNew) {
    auto isMet = [&](const Requirement &requirement) {
      return !requirement.hasAlternatives() ||
             canBeMetOnceLowered(requirement, rewrite_.environment());
    };
    answer->second =
        isMet({.capabilities = {entry.capabilities().begin(), entry.capabilities().end()}}) &&
        isMet({.extensions = entry.extensions(), .version = entry.coreSince()});
  }
  return answer->second;
}

} // namespace spirv_legal
