#include "rules/context.h"

#include "support/text.h"

namespace spirv_legal {
namespace {

constexpr Rule kPossibleUse{"possible-use", "The use may rely on a capability"};

/// Equal for equal needs, and different for most others, without reading their text.
std::uint64_t digestOf(const Need &need) {
  const Word first = std::empty(need.capabilities) ? 0 : toWord(*need.capabilities.begin());
  return (std::uint64_t{first} << 32) + need.subject.size() + need.subjectEnd.size();
}

bool states(const Requirement &requirement, const Need &need) {
  const std::string_view subject = requirement.subject;
  return requirement.rule == &need.rule && requirement.level == need.level &&
         requirement.version == need.version && subject.starts_with(need.subject) &&
         subject.substr(need.subject.size()) == need.subjectEnd &&
         requirement.predicate == need.predicate &&
         std::ranges::equal(requirement.capabilities, need.capabilities) &&
         std::ranges::equal(requirement.extensions, need.extensions) &&
         std::ranges::equal(requirement.features, need.features) &&
         requirement.onlyWithFeature == need.onlyWithFeature && requirement.vuid == need.vuid;
}

} // namespace

std::uint32_t Context::add(Requirement requirement) {
  analysis_.requirements.push_back(std::move(requirement));
  return analysis_.requirements.size() - 1;
}

void Context::require(Instruction use, const Need &need) {
  // A module meets few distinct needs, often many times running, so a list with the latest first
  // serves.
  const std::uint64_t digest = digestOf(need);
  for (Known &known : known_)
    if (known.digest == digest && states(analysis_.requirements[known.requirement], need)) {
      std::swap(known, known_.front());
      return addUse(known_.front().requirement, use);
    }
  const std::uint32_t index = add({.rule = &need.rule,
                                   .level = need.level,
                                   .subject = concat(need.subject, need.subjectEnd),
                                   .capabilities = need.capabilities,
                                   .extensions = need.extensions,
                                   .version = need.version,
                                   .predicate = std::string(need.predicate),
                                   .features = need.features,
                                   .onlyWithFeature = need.onlyWithFeature,
                                   .vuid = need.vuid});
  known_.push_back({digest, index});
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
