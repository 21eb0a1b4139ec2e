#include "targets/selector.h"
#include "unit/helpers.h"

namespace spirv_legal::testing {
namespace {

SelectorContext contextIn(std::vector<std::string> constructs = {}) {
  return {
      .kinds = {"gpu", "nohost"},
      .architectures = {"spirv64"},
      .vendors = {"llvm"},
      .constructs = std::move(constructs),
      .matchesIsa = [](const std::string &isa) { return isa == "A" || isa == "gfx90a:xnack+"; }};
}

/// -1 if it is incompatible.
std::int64_t scoreOf(std::string_view text, const SelectorContext &context = contextIn()) {
  const ContextSelector selector = parseSelector(text);
  return whyIncompatible(selector, context).empty()
             ? static_cast<std::int64_t>(scoreSelectors({&selector}, context)[0])
             : -1;
}

TEST(Selector, ScoresAsOpenMPDoes) {
  EXPECT_EQ(scoreOf("device={kind(any)}"), 1);
  EXPECT_EQ(scoreOf("device={kind(gpu)}"), 2);
  EXPECT_EQ(scoreOf(R"( device = { arch(spirv64), isa("gfx90a:xnack+") } )"), 7);
  EXPECT_EQ(scoreOf("implementation={vendor(score(10): llvm)}, user={condition(true)}"), 11);
  EXPECT_EQ(scoreOf("device={isa(A, Z)}"), -1);
  EXPECT_EQ(scoreOf("user={condition(0)}"), -1);
}

TEST(Selector, ConstructsCountByTheirPosition) {
  const SelectorContext nested = contextIn({"target", "teams", "parallel", "for"});
  EXPECT_EQ(scoreOf("construct={teams, for}", nested), 1 + 2 + 8);
  EXPECT_EQ(scoreOf("construct={for, teams}", nested), -1);
  EXPECT_EQ(scoreOf("device={kind(gpu), isa(A)}", nested), 1 + 16 + 64);
  EXPECT_EQ(scoreOf("construct={target}"), -1);
}

TEST(Selector, AStrictSubsetScoresNothingWhateverItsScore) {
  const ContextSelector less = parseSelector("implementation={vendor(score(100): llvm)}");
  const ContextSelector more = parseSelector("implementation={vendor(llvm)}, device={kind(gpu)}");
  EXPECT_EQ(scoreSelectors({&less, &more}, contextIn()), (std::vector<std::uint64_t>{0, 2}));
}

TEST(Selector, MatchAnyAndNoneSeeEachIsa) {
  EXPECT_GT(scoreOf("device={isa(A, Z)}, implementation={extension(match_any)}"), 0);
  EXPECT_EQ(scoreOf("device={isa(A, Z)}, implementation={extension(match_none)}"), -1);
  EXPECT_GT(scoreOf("device={isa(Z)}, implementation={extension(match_none)}"), 0);
}

TEST(Selector, AScoreOnADeviceIsIgnoredWithAWarning) {
  EXPECT_EQ(scoreOf("device={kind(score(9): gpu)}"), 2);
  EXPECT_EQ(parseSelector("device={kind(score(9): gpu)}").warnings.size(), 1U);
}

TEST(Selector, RefusalsSayWhatWasExpected) {
  auto refusal = [](std::string_view text) { return errorFrom([&] { parseSelector(text); }); };
  EXPECT_TRUE(mentions(refusal("device={isa(A)"), "expected '}' at the end"));
  EXPECT_TRUE(mentions(refusal("gadget={isa(A)}"), "unknown trait set"));
  EXPECT_TRUE(mentions(refusal("device={vendor(llvm)}"), "unknown selector"));
  EXPECT_TRUE(mentions(refusal("device={kind(tpu)}"), "unknown property"));
  EXPECT_TRUE(mentions(refusal("device={isa(A), isa(B)}"), "repeated"));
  EXPECT_TRUE(mentions(refusal("device={isa(A)} x"), "expected ','"));
  EXPECT_TRUE(mentions(refusal("user={condition(score(-1): true)}"), "whole number"));
}

} // namespace
} // namespace spirv_legal::testing
