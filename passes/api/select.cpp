#include "spirv-legal/select.h"

#include "api/pipeline.h"
#include "resolve/usage.h"
#include "spirv-legal/module.h"
#include "support/text.h"
#include "targets/selector.h"
#include "targets/target_id.h"

#include <array>

namespace spirv_legal {
namespace {

/// What ranks candidates, most important first. Higher is better.
enum Criterion : std::uint8_t {
  Score,
  Specificity,
  Certainty,
  Extensions,
  NativeBFloat16,
  Capabilities,
  Count
};

constexpr std::array<std::string_view, Count> kAdvantages{
    "has a higher selector score",         "is built more exactly for this device",
    "relies on less that is unknown",      "uses more of the target's extensions",
    "uses the target's own bfloat16 type", "uses more of the target's capabilities"};

struct Contender {
  std::size_t index;
  std::optional<ContextSelector> selector;
  std::array<std::int64_t, Count> rank{};
  std::vector<std::string> warnings;
};

/// The target decides what an isa string means: a feature, or a processor that serves it.
std::optional<bool> matchIsa(const Profile &device, const Catalog &catalog,
                             const std::string &isa) {
  if (std::optional<Support> support = supportOfNamed(device, isa))
    return support >= Support::Experimental;
  if (isMode(isa))
    return device.settings.contains(isa) && device.settings.at(isa) == Setting::On;
  try {
    return whyNotServed(catalog.resolve(isa), device).empty();
  } catch (const Error &) {
    return std::nullopt;
  }
}

SelectorContext contextFor(const Profile &device, const Catalog &catalog,
                           const std::vector<std::string> &constructs) {
  for (const std::string &construct : constructs)
    parseSelector(concat("construct={", construct, "}"));
  SelectorContext context{.kinds = {"nohost", device.kind.empty() ? "gpu" : device.kind},
                          .architectures = {"spirv64"},
                          .vendors = {"llvm"},
                          .constructs = constructs,
                          .matchesIsa = [&](const std::string &isa) {
                            return matchIsa(device, catalog, isa).value_or(false);
                          }};
  if (device.vendor == "amd")
    context.architectures.insert("amdgcn");
  return context;
}

class Contest {
public:
  Contest(const Options &options, const Catalog &catalog,
          const std::vector<std::string> &constructs)
      : options_(options), catalog_(catalog), device_(flatten(options.target)),
        context_(contextFor(device_, catalog, constructs)) {
    options_.passes.clear();
  }

  Selection choose(const std::vector<Candidate> &candidates) {
    std::vector<Contender> contenders;
    for (const Candidate &candidate : candidates) {
      Contender contender{selection_.reasons.size()};
      try {
        const std::string unserved = judgeTag(candidate, contender);
        const std::string illegal = judgeModule(candidate, contender);
        selection_.reasons.push_back(unserved.empty() ? illegal : unserved);
      } catch (const Error &error) {
        fail(candidate.name, ": ", error.what());
      }
      if (selection_.reasons.back().empty())
        contenders.push_back(std::move(contender));
    }
    if (!contenders.empty())
      rank(candidates, contenders);
    return std::move(selection_);
  }

private:
  /// Returns why the tag rules the candidate out, or nothing.
  std::string judgeTag(const Candidate &candidate, Contender &contender) {
    if (candidate.tag.empty())
      return {};
    if (candidate.tag.find('=') == std::string::npos) {
      const Profile code = catalog_.resolve(candidate.tag);
      // Its own processor beats any family, and then each feature that it pins counts.
      constexpr std::int64_t kPerMember = 1 << 10;
      contender.rank[Specificity] = (kPerMember * (kPerMember - std::ssize(code.members))) +
                                    std::ranges::count_if(code.settings, [](const auto &entry) {
                                      return entry.second != Setting::Any;
                                    });
      return whyNotServed(code, device_);
    }
    const ContextSelector &selector = contender.selector.emplace(parseSelector(candidate.tag));
    for (const std::string &warning : selector.warnings)
      selection_.warnings.push_back(concat(candidate.name, ": ", warning));
    for (const TraitSelector &trait : selector.traits)
      for (const std::string &property : trait.properties)
        if (trait.name == "isa" && !matchIsa(device_, catalog_, property))
          selection_.warnings.push_back(concat(candidate.name, ": the isa ", quote(property),
                                               " is unknown to every target, so it never matches"));
    return whyIncompatible(selector, context_);
  }

  /// Returns why the module is illegal, or nothing.
  std::string judgeModule(const Candidate &candidate, Contender &contender) const {
    const Module module = Module::borrowing(candidate.module, readOptionsOf(options_));
    const Result result = module.process(options_);
    for (const Diagnostic &diagnostic : result.diagnostics) {
      if (result.status == Status::Unreadable)
        fail(diagnostic.message);
      if (diagnostic.severity == Severity::Error)
        return concat("it is not legal on the target: ", diagnostic.message);
      contender.warnings.push_back(concat(candidate.name, ": ", diagnostic.message));
    }

    // Only what it really uses counts, so that spare declarations win nothing.
    const Draft draft(analyzedOf(module));
    const Subject subject = draft.subject();
    Usage usage = findUsage(subject, options_.target, true);
    CapabilitySet used;
    for (const auto &[capability, cause] : usage.capabilities)
      used.insert(capability);
    addEnablingExtensions(usage, used, subject, options_.target);
    const Environment environment(subject.module, subject.analysis.kind, options_.target);
    auto isUnknown = [&](const auto &feature) {
      return environment.support(feature) == Support::Unknown;
    };
    contender.rank[Certainty] = -std::ranges::count_if(subject.declared.extensions, isUnknown);
    contender.rank[Extensions] = std::ssize(usage.extensions);
    contender.rank[NativeBFloat16] = used.contains(Capability::BFloat16TypeKHR);
    contender.rank[Capabilities] = std::ssize(used);
    return {};
  }

  void rank(const std::vector<Candidate> &candidates, std::vector<Contender> &contenders) {
    std::vector<const ContextSelector *> selectors;
    for (const Contender &contender : contenders)
      if (contender.selector)
        selectors.push_back(&*contender.selector);
    const std::vector<std::uint64_t> scores = scoreSelectors(selectors, context_);
    auto score = scores.begin();
    for (Contender &contender : contenders)
      if (contender.selector)
        contender.rank[Score] = static_cast<std::int64_t>(*score++);

    const Contender &best = *std::ranges::max_element(contenders, {}, &Contender::rank);
    selection_.best = best.index;
    selection_.warnings.insert(selection_.warnings.end(), best.warnings.begin(),
                               best.warnings.end());
    for (const Contender &loser : contenders) {
      if (&loser == &best)
        continue;
      const std::size_t criterion =
          std::ranges::mismatch(loser.rank, best.rank).in1 - loser.rank.begin();
      selection_.reasons[loser.index] = concat(
          candidates[best.index].name, " ",
          criterion == Count ? "is as good, and comes first" : kAdvantages[criterion],
          criterion == Score ? concat(" (", best.rank[Score], " against ", loser.rank[Score], ")")
                             : "");
    }
  }

  Options options_;
  const Catalog &catalog_;
  Profile device_;
  SelectorContext context_;
  Selection selection_;
};

} // namespace

Selection select(const std::vector<Candidate> &candidates, const Options &options,
                 const Catalog &catalog, const std::vector<std::string> &constructs) {
  return Contest(options, catalog, constructs).choose(candidates);
}

} // namespace spirv_legal
