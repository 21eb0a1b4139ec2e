// The shortcuts in applying the rules, against every family seeing every instruction.
#include "module/reference_graph.h"
#include "rules/device/device_rules.h"
#include "rules/grammar_rules.h"
#include "unit/helpers.h"
#include "unit/sample_modules.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <random>
#include <set>

namespace spirv_legal::testing {
namespace {

constexpr const RuleFamily *kDeviceFamilies[] = {
#define DEVICE_FAMILY(name) &(name),
#include "rules/device/families.inc"
#undef DEVICE_FAMILY
};

using UsesByNeed = std::map<std::string, std::set<Offset>>;

UsesByNeed usesByNeed(const std::vector<Requirement> &requirements) {
  UsesByNeed uses;
  for (const Requirement &one : requirements) {
    std::string need = concat(one.rule->name, "|", toWord(one.level), "|", one.subject, "|",
                              one.predicate, "|", join(one.extensions), "|", join(one.features),
                              "|", one.vuid, "|", one.version ? one.version->str() : "");
    for (Capability capability : one.capabilities)
      need += concat("|", toWord(capability));
    uses[need].insert(one.uses.begin(), one.uses.end());
  }
  return uses;
}

void expectSame(const std::vector<Requirement> &fast, const std::vector<Requirement> &plain) {
  UsesByNeed fastUses = usesByNeed(fast);
  for (const auto &[need, uses] : usesByNeed(plain)) {
    EXPECT_EQ(fastUses[need], uses) << need;
    fastUses.erase(need);
  }
  EXPECT_EQ(fastUses, UsesByNeed());
}

Analysis analyzePlainly(const ModuleView &module, ModuleKind kind,
                        std::span<const RuleFamily *const> families, bool withGrammar) {
  Analysis analysis{.kind = kind};
  Context context(module, analysis);
  for (Instruction instruction : module.instructions()) {
    // A new one remembers nothing.
    if (withGrammar)
      GrammarRules(context).visit(instruction);
    for (const RuleFamily *family : families)
      if (family->visit)
        family->visit(context, instruction);
  }
  context.runDeferred();
  for (const RuleFamily *family : families)
    if (family->visitModule)
      family->visitModule(context);
  return analysis;
}

TEST(FastPaths, SkippedInstructionsRequireNothing) {
  forEachSample([](const ModuleView &module) {
    const Analysis fast = analyze(module);
    const Analysis plain = analyzePlainly(module, fast.kind, kFamilies, true);
    expectSame(fast.requirements, plain.requirements);
    EXPECT_EQ(fast.isComplete, plain.isComplete);
    EXPECT_TRUE(std::ranges::is_sorted(fast.requirements, {},
                                       [](const Requirement &one) { return one.uses.front(); }));
  });
}

TEST(FastPaths, SkippedInstructionsNeedNoDeviceFeature) {
  forEachSample([](const ModuleView &module) {
    const Analysis fast = analyze(module);
    if (fast.kind.shader)
      expectSame(deviceRequirements(module, fast),
                 analyzePlainly(module, fast.kind, kDeviceFamilies, false).requirements);
  });
}

TEST(FastPaths, NeedsWithOneDigestStayApart) {
  static constexpr Rule kOne{"one", ""};
  static constexpr Rule kTwo{"two", ""};
  using enum Capability;
  const Need needs[] = {{.rule = kOne, .subject = "ab", .capabilities = {Int8}},
                        {.rule = kOne, .subject = "a", .capabilities = {Int8}, .subjectEnd = "b"},
                        {.rule = kOne, .subject = "a", .capabilities = {Int8}, .subjectEnd = "c"},
                        {.rule = kOne, .subject = "ba", .capabilities = {Int8}},
                        {.rule = kTwo, .subject = "ab", .capabilities = {Int8}},
                        {.rule = kOne, .subject = "ab", .capabilities = {Int8, Int16}},
                        {.rule = kOne, .subject = "ab"},
                        {.rule = kOne, .subject = "ab", .capabilities = {Matrix}},
                        {.rule = kOne, .subject = "ab", .extensions = {"e"}},
                        {.rule = kOne, .subject = "ab", .version = Version{3}},
                        {.rule = kOne, .subject = "ab", .level = Level::Keep},
                        {.rule = kOne, .subject = "ab", .predicate = "p"},
                        {.rule = kOne, .subject = "ab", .features = {"f"}},
                        {.rule = kOne, .subject = "ab", .vuid = "v"}};
  std::string body;
  for (int i = 0; i < 300; ++i)
    body += "OpNop\n";
  const std::string text = kernel("", body);
  const Document document(text, kLatestVersion);
  Analysis fast;
  Analysis plain;
  Context shared(document.module(), fast);
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (Instruction use : document.module().instructions()) {
    const Need &need = needs[random() % std::size(needs)];
    shared.require(use, need);
    Context(document.module(), plain).require(use, need);
  }
  expectSame(fast.requirements, plain.requirements);
  // Only the first two are the same.
  EXPECT_EQ(fast.requirements.size(), std::size(needs) - 1);
}

/// A problem whose uses all precede the memory model is not followed through the graph.
TEST(FastPaths, NoEntryPointReachesADeclaration) {
  forEachSample([](const ModuleView &module) {
    std::vector<Offset> declarations;
    for (Instruction declaration : module.declaringInstructions())
      if (module.offsetOf(declaration) < module.offsetOf(module.memoryModel()) &&
          module.offsetOf(declaration) < module.firstFunction())
        declarations.push_back(module.offsetOf(declaration));
    EXPECT_TRUE(module.references().rootsReaching(declarations).empty());
    EXPECT_TRUE(module.references().usersOf(declarations).empty());
  });
}

} // namespace
} // namespace spirv_legal::testing
