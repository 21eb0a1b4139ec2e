#include "rules/analysis.h"

#include "rules/device/device_rules.h"
#include "rules/grammar_rules.h"
#include "support/sorting.h"

namespace spirv_legal {
namespace {

constexpr const RuleFamily *kDeviceFamilies[] = {
#define DEVICE_FAMILY(name) &(name),
#include "rules/device/families.inc"
#undef DEVICE_FAMILY
};
constexpr const RuleFamily *kKernelDeviceFamilies[] = {&kKernelFeatureRules};
using Families = std::span<const RuleFamily *const>;

/// A bit for each family, and one for the grammar.
using FamilyMask = std::uint16_t;
constexpr unsigned kMostFamilies = 15;
constexpr FamilyMask kGrammarBit = 1U << kMostFamilies;
static_assert(std::max(std::size(kFamilies), std::size(kDeviceFamilies)) <= kMostFamilies);

ModuleKind kindOf(const ModuleView &module) {
  const CapabilitySet declared = grammar::withImplied(module.declarations().capabilities);
  ModuleKind kind{declared.contains(Capability::Shader), declared.contains(Capability::Kernel)};
  const bool isOpenCL = op::MemoryModel{module.memoryModel()}.memoryModel() == MemoryModel::OpenCL;
  (isOpenCL ? kind.kernel : kind.shader) = true;
  for (Instruction entryPoint : module.entryPoints())
    (op::EntryPoint{entryPoint}.executionModel() == ExecutionModel::Kernel ? kind.kernel
                                                                           : kind.shader) = true;
  return kind;
}

/// Each family sees an opcode until it loses interest, so most instructions cost one table lookup.
void visitInstructions(Context &context, Families families, bool withGrammar) {
  FamilyMask everyone = withGrammar ? kGrammarBit : 0;
  for (std::size_t i = 0; i < families.size(); ++i)
    everyone |= families[i]->visit ? 1U << i : 0;
  if (!everyone)
    return;
  // Unknown opcodes share the last place.
  const std::span<const grammar::Entry> opcodes = grammar::opcodes().entries();
  std::vector<FamilyMask> interests(opcodes.size() + 1, everyone);
  std::optional<GrammarRules> grammarRules;
  if (withGrammar)
    grammarRules.emplace(context);
  ByFirstWord<Likeness> quiet;

  for (Instruction instruction : context.module.instructions()) {
    Likeness &knownQuiet = quiet[instruction];
    if (knownQuiet.matches(instruction)) [[likely]]
      continue;
    const grammar::Entry *opcode = grammar::find(instruction.op());
    FamilyMask &interested = opcode ? interests[opcode - opcodes.data()] : interests.back();
    if ((interested & kGrammarBit) && grammarRules->visit(instruction) == Interest::None)
      interested &= ~kGrammarBit;
    for (unsigned rest = interested & ~kGrammarBit; rest; rest &= rest - 1) {
      const int family = std::countr_zero(rest);
      if (families[family]->visit(context, instruction) == Interest::None)
        interested &= ~(1U << family);
    }
    if (!interested)
      knownQuiet = {instruction, 0};
    else if (interested == kGrammarBit)
      if (const Likeness *like = grammarRules->quietLike(instruction))
        knownQuiet = *like;
  }
}

Analysis applyRules(const ModuleView &module, ModuleKind kind, Families families,
                    bool withGrammar) {
  Analysis analysis{.kind = kind};
  analysis.requirements.reserve(64);
  Context context(module, analysis);
  visitInstructions(context, families, withGrammar);
  context.runDeferred();
  for (const RuleFamily *family : families)
    if (family->visitModule)
      family->visitModule(context);

  for (Requirement &requirement : analysis.requirements) {
    std::vector<Offset> &uses = requirement.uses;
    if (!std::ranges::is_sorted(uses))
      std::ranges::sort(uses);
    uses.erase(std::unique(uses.begin(), uses.end()), uses.end());
  }
  // Those of the pass over the instructions are in order already.
  auto firstUse = [](const Requirement &requirement) { return requirement.uses.front(); };
  sortMostlySorted(analysis.requirements, firstUse);
  return analysis;
}

} // namespace

Analysis analyze(const ModuleView &module) {
  return applyRules(module, kindOf(module), kFamilies, true);
}

const std::vector<Requirement> &deviceRequirements(const ModuleView &module,
                                                   const Analysis &analysis) {
  Analysis::OfDevice &ofDevice = *analysis.ofDevice;
  std::call_once(ofDevice.isKnown, [&] {
    const Families families =
        analysis.kind.shader ? Families(kDeviceFamilies) : Families(kKernelDeviceFamilies);
    ofDevice.requirements = applyRules(module, analysis.kind, families, false).requirements;
  });
  return ofDevice.requirements;
}

std::vector<const Rule *> analysisRules() {
  std::vector<const Rule *> rules = GrammarRules::rules();
  rules.push_back(&kDeviceFeature);
  for (const RuleFamily *family : kFamilies)
    rules.insert(rules.end(), family->rules);
  return rules;
}

CapabilitySet requestableCapabilities() {
  CapabilitySet capabilities = GrammarRules::capabilities();
  for (const RuleFamily *family : kFamilies)
    capabilities.insert(family->capabilities);
  return capabilities;
}

} // namespace spirv_legal
