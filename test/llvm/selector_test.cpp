// Compares our ranking of context selectors with LLVM's getBestVariantMatchForContext.
#include "targets/selector.h"

#include <gtest/gtest.h>
#include <llvm/Frontend/OpenMP/OMPContext.h>
#include <llvm/TargetParser/Triple.h>
#include <random>

namespace spirv_legal {
namespace {

namespace omp = llvm::omp;

bool isActiveIsa(llvm::StringRef isa) { return isa == "A" || isa == "B"; }

struct LlvmContext : omp::OMPContext {
  LlvmContext() : OMPContext(true, llvm::Triple("spirv64-unknown-unknown"), llvm::Triple(), -1) {}
  [[nodiscard]] bool matchesISATrait(llvm::StringRef isa) const override {
    return isActiveIsa(isa);
  }
};

SelectorContext ourContext() {
  return {.kinds = {"gpu", "nohost"},
          .architectures = {"spirv64"},
          .vendors = {"llvm"},
          .matchesIsa = isActiveIsa};
}

omp::VariantMatchInfo toLlvm(const ContextSelector &selector) {
  omp::VariantMatchInfo variant;
  for (const TraitSelector &trait : selector.traits) {
    const omp::TraitSet set = omp::getOpenMPContextTraitSetKind(trait.set);
    const omp::TraitSelector kind = omp::getOpenMPContextTraitSelectorKind(trait.name, set);
    llvm::APInt score(64, trait.score);
    for (const std::string &property : trait.properties)
      variant.addTrait(set, omp::getOpenMPContextTraitPropertyKind(set, kind, property), property,
                       trait.score ? &score : nullptr);
  }
  return variant;
}

int bestByLlvm(const std::vector<ContextSelector> &selectors) {
  llvm::SmallVector<omp::VariantMatchInfo, 0> variants;
  for (const ContextSelector &selector : selectors)
    variants.push_back(toLlvm(selector));
  return omp::getBestVariantMatchForContext(variants, LlvmContext());
}

/// Each selector's score, or -1 if it is incompatible.
std::vector<std::int64_t> ourScores(const std::vector<ContextSelector> &selectors) {
  std::vector<const ContextSelector *> compatible;
  for (const ContextSelector &selector : selectors)
    if (whyIncompatible(selector, ourContext()).empty())
      compatible.push_back(&selector);
  const std::vector<std::uint64_t> scores = scoreSelectors(compatible, ourContext());
  std::vector<std::int64_t> all(selectors.size(), -1);
  for (std::size_t i = 0; i < compatible.size(); ++i)
    all[compatible[i] - selectors.data()] = static_cast<std::int64_t>(scores[i]);
  return all;
}

int bestByUs(const std::vector<ContextSelector> &selectors) {
  const std::vector<std::int64_t> scores = ourScores(selectors);
  const auto best = std::ranges::max_element(scores);
  return *best < 0 ? -1 : static_cast<int>(best - scores.begin());
}

/// With one property for each selector and the same isa and scores throughout, so that none of
/// LLVM's quirks applies.
std::string randomSelector(std::mt19937 &random) {
  auto pick = [&](std::vector<std::string> options) { return options[random() % options.size()]; };
  return "device={" + pick({"kind(gpu)", "kind(gpu)", "kind(cpu)"}) +
         pick({"", ",arch(spirv64)", ",arch(amdgcn)"}) +
         pick({"", ",isa(A)", ",isa(A)", ",isa(Z)"}) + "}" +
         pick(
             {"", "", ",implementation={vendor(score(3):llvm)}", ",implementation={vendor(gnu)}"}) +
         pick({"", "", ",user={condition(score(8):true)}", ",user={condition(false)}"});
}

TEST(SelectorAgainstLlvm, AgreesOnRandomSets) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  int decided = 0;
  for (int round = 0; round < 20000; ++round) {
    std::vector<ContextSelector> selectors;
    std::string texts;
    for (unsigned count = 1 + (random() % 12); count > 0; --count) {
      const std::string text = randomSelector(random);
      selectors.push_back(parseSelector(text));
      texts += text + "\n";
    }
    ASSERT_EQ(bestByUs(selectors), bestByLlvm(selectors)) << texts;
    decided += bestByUs(selectors) > 0 ? 1 : 0;
  }
  EXPECT_GT(decided, 5000);
}

TEST(SelectorAgainstLlvm, TellsIsaListsApartWhereLlvmCannot) {
  const std::vector selectors{parseSelector("device={isa(A)}"), parseSelector("device={isa(A,B)}")};
  EXPECT_EQ(bestByLlvm(selectors), 0);
  EXPECT_EQ(ourScores(selectors), (std::vector<std::int64_t>{0, 5}));
}

TEST(SelectorAgainstLlvm, ScoresKindOnceWhereLlvmCountsEachProperty) {
  const std::vector selectors{parseSelector("device={kind(gpu,nohost),arch(spirv64)}"),
                              parseSelector("device={isa(A)}")};
  EXPECT_EQ(bestByLlvm(selectors), 0);
  EXPECT_EQ(ourScores(selectors), (std::vector<std::int64_t>{4, 5}));
}

} // namespace
} // namespace spirv_legal
