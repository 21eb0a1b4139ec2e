#include "rules/context.h"

#include "support/text.h"

namespace spirv_legal {
namespace {

constexpr Rule kPossibleUse{"possible-use", "The use may rely on a capability"};

} // namespace

std::uint32_t Context::add(Requirement requirement) {
  analysis_.requirements.push_back(std::move(requirement));
  return analysis_.requirements.size() - 1;
}

void Context::require(Instruction use, const Need &need) {
  // A module meets few distinct needs, and the address of a literal tells most of them apart.
  for (const Known &known : known_) {
    if (known.subject.data() != need.subject.data() ||
        known.subjectEnd.data() != need.subjectEnd.data())
      continue;
    const Requirement &requirement = analysis_.requirements[known.requirement];
    if (requirement.level == need.level && requirement.predicate == need.predicate &&
        std::ranges::equal(requirement.capabilities, need.capabilities) &&
        std::ranges::equal(requirement.extensions, need.extensions))
      return addUse(known.requirement, use);
  }
  const std::uint32_t index = add({.rule = &need.rule,
                                   .level = need.level,
                                   .subject = concat(need.subject, need.subjectEnd),
                                   .capabilities = need.capabilities,
                                   .extensions = need.extensions,
                                   .version = need.version,
                                   .predicate = std::string(need.predicate)});
  known_.push_back({need.subject, need.subjectEnd, index});
  addUse(index, use);
}

void Context::keep(Instruction use, std::initializer_list<Capability> capabilities) {
  require(use, {.rule = kPossibleUse,
                .subject = "possible uses",
                .capabilities = capabilities,
                .level = Level::Keep});
}

void Context::defer(FollowUp followUp, Instruction cause) {
  for (auto &[known, causes] : deferred_)
    if (known == followUp)
      return causes.push_back(cause);
  deferred_.emplace_back(followUp, std::vector{cause});
}

void Context::runDeferred() {
  for (const auto &[followUp, causes] : deferred_)
    followUp(*this, causes);
}

void Context::cannotAnalyze(Instruction use, const Rule &rule, const std::string &subject,
                            std::string_view predicate) {
  analysis_.isComplete = false;
  auto [entry, isNew] = unanalyzed_.try_emplace(subject);
  if (isNew)
    entry->second = add({.rule = &rule,
                         .level = Level::Warning,
                         .subject = subject,
                         .predicate = std::string(predicate)});
  addUse(entry->second, use);
}

} // namespace spirv_legal
