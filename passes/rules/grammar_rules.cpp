#include "rules/grammar_rules.h"

#include "module/operands.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

constexpr Rule kGrammar{"grammar", "An opcode, operand or extended instruction needs what the "
                                   "SPIR-V grammar lists for it"};
constexpr Rule kRemoved{"removed", "An opcode or operand no longer exists in the module's version"};
constexpr Rule kDeviceScope{"device-scope", "The Device memory scope needs a capability of its "
                                            "own under the Vulkan memory model"};
constexpr Rule kSubgroupScope{
    "subgroup-scope", "Vulkan takes the Subgroup memory scope only with a sub-group capability"};
constexpr Rule kUnknownOpcode{"unknown-opcode", "An instruction is unknown to this release"};
constexpr Rule kUnknownOperand{"unknown-operand", "An operand is unknown to this release"};

constexpr std::string_view kUnchecked = "are unknown to this release, so they are kept unchecked";
constexpr std::string_view kAmdBallot = "SPV_AMD_shader_ballot";

bool isRefinedByRule(Op op) {
  return std::ranges::any_of(
      kFamilies, [&](const RuleFamily *family) { return family->refines && family->refines(op); });
}

/// Naming these asks for nothing: compilers declare whole blocks of built-ins, and set every bit
/// of the memory semantics.
bool isMereMention(OperandKind kind, Word value) {
  if (kind == OperandKind::BuiltIn)
    return value == toWord(BuiltIn::PointSize) || value == toWord(BuiltIn::ClipDistance) ||
           value == toWord(BuiltIn::CullDistance);
  return kind == OperandKind::MemorySemantics &&
         value == toWord(MemorySemantics::AtomicCounterMemory);
}

/// Whether one of an opcode's capabilities can be declared in a version that lacks the opcode.
bool outlastsItsCapability(const grammar::Entry &opcode) {
  return std::ranges::any_of(opcode.capabilities(), [&](Capability capability) {
    return grammar::find(capability)->firstMinor < opcode.firstMinor;
  });
}

void visitSubgroupScope(Context &context, Instruction use) {
  const std::initializer_list<Capability> enablers{
      Capability::SubgroupVoteKHR, Capability::SubgroupBallotKHR, Capability::GroupNonUniform};
  context.keep(use, enablers);
  // From 1.3 on every Vulkan device has sub-groups, and spirv-val doesn't ask.
  if (context.module.version() < Version{3})
    context.require(use, {.rule = kSubgroupScope,
                          .subject = "uses of the Subgroup memory scope",
                          .capabilities = enablers,
                          .level = Level::Vulkan});
}

bool isOneWord(grammar::OperandSpec spec) {
  return spec.quantifier == grammar::Quantifier::One &&
         (grammar::kindInfo(spec.kind).category == grammar::Category::Id ||
          spec.kind == OperandKind::LiteralInteger);
}

} // namespace

GrammarRules::GrammarRules(Context &context)
    : context_(context), madeByEntry_(grammar::kAllEntries.size()),
      relevance_(grammar::kAllKinds.size()) {}

std::vector<const Rule *> GrammarRules::rules() {
  return {&kGrammar, &kRemoved, &kDeviceScope, &kSubgroupScope, &kUnknownOpcode, &kUnknownOperand};
}

CapabilitySet GrammarRules::capabilities() {
  CapabilitySet found{Capability::VulkanMemoryModelDeviceScope};
  grammar::forEachVocabulary([&](const grammar::Vocabulary &vocabulary) {
    if (&vocabulary != &grammar::capabilities())
      for (const grammar::Entry &entry : vocabulary.entries())
        found.insert(entry.capabilities().begin(), entry.capabilities().end());
  });
  return found;
}

bool GrammarRules::canRequire(OperandKind kind) {
  Relevance &relevance = relevance_[toWord(kind)];
  if (relevance == Relevance::Unasked) {
    auto asks = [](const grammar::Entry &entry) {
      return !entry.capabilities().empty() || !entry.operands().empty() || !entry.isCoreIn({});
    };
    // A declaration's own needs change as declarations do, so the resolver works them out.
    const bool isRelevant =
        kind == OperandKind::IdScope || kind == OperandKind::IdMemoryScope ||
        kind == OperandKind::IdMemorySemantics ||
        kind == OperandKind::LiteralSpecConstantOpInteger ||
        (kind != OperandKind::Capability &&
         std::ranges::any_of(grammar::kindInfo(kind).enumerants.entries(), asks));
    relevance = isRelevant ? Relevance::Relevant : Relevance::Irrelevant;
  }
  return relevance == Relevance::Relevant;
}

Interest GrammarRules::visitAfresh(Instruction instruction) {
  const grammar::Entry *opcode = grammar::find(instruction.op());
  if (!opcode) {
    context_.cannotAnalyze(instruction, kUnknownOpcode,
                           concat("instructions with ", grammar::nameOf(instruction.op())),
                           kUnchecked);
    return Interest::Again;
  }
  used_.clear();
  use(instruction, *opcode, Route::Opcode);
  if (instruction.isExtInst()) {
    visitExtendedInstruction(instruction);
    return Interest::Again;
  }
  if (used_.empty() && std::ranges::none_of(opcode->operands(), [&](grammar::OperandSpec spec) {
        return canRequire(spec.kind);
      }))
    return Interest::None;
  visitOperands(instruction, *opcode);
  return Interest::Again;
}

void GrammarRules::visitOperands(Instruction instruction, const grammar::Entry &opcode) {
  unsigned relevantOperands = 0;
  bool hasOtherEnumerant = false;
  Operand last{};
  const bool isWhole = forEachOperand(context_.module, instruction, [&](Operand operand) {
    if (!canRequire(operand.kind)) {
      // Another instruction may have an unknown value there.
      hasOtherEnumerant |= grammar::kindInfo(operand.kind).isEnum();
      return;
    }
    ++relevantOperands;
    last = operand;
    visitOperand(instruction, operand.kind, instruction[operand.at]);
  });
  if (!isWhole)
    return context_.cannotAnalyze(instruction, kUnknownOperand,
                                  concat("some operands of ", opcode.name()), kUnchecked);
  if (relevantOperands > 1 || hasOtherEnumerant || used_.size() > 1)
    return;

  // The memo can stand in for the walk if at most the word after the fixed operands mattered.
  const std::span<const grammar::OperandSpec> specs = opcode.operands();
  const auto fixedWords = 1 + (std::ranges::find_if_not(specs, isOneWord) - specs.begin());
  if (relevantOperands ? last.at == fixedWords && grammar::kindInfo(last.kind).isEnum()
                       : instruction.size() == fixedWords)
    memos_[instruction] = {{instruction, last.at},
                           used_.empty() ? std::nullopt : std::optional(used_[0])};
}

void GrammarRules::visitOperand(Instruction instruction, OperandKind kind, Word word) {
  const grammar::KindInfo &info = grammar::kindInfo(kind);
  if (info.isEnum()) {
    forEachEnumerant(info, word, [&](Word value) {
      if (const grammar::Entry *enumerant = info.enumerants.find(value))
        use(instruction, *enumerant, Route::Operand, kind);
    });
  } else if (kind != OperandKind::LiteralSpecConstantOpInteger) {
    visitConstantId(instruction, kind, word);
  } else if (const grammar::Entry *embedded = grammar::opcodes().find(word)) {
    use(instruction, *embedded, Route::Opcode);
  }
}

void GrammarRules::visitConstantId(Instruction instruction, OperandKind kind, Id id) {
  const bool mayNeedDeviceScope =
      kind == OperandKind::IdMemoryScope &&
      op::MemoryModel{context_.module.memoryModel()}.memoryModel() == MemoryModel::Vulkan;
  const std::optional<std::uint64_t> constant = constantValue(context_.module, id);
  if (!constant) {
    if (mayNeedDeviceScope)
      context_.keep(instruction, {Capability::VulkanMemoryModelDeviceScope});
    // The first lets a shader give these by specialization constants.
    return context_.keep(instruction, {Capability::CooperativeMatrixNV, Capability::AtomicStorage,
                                       Capability::RayTracingKHR});
  }
  if (kind == OperandKind::IdMemoryScope && constant == toWord(Scope::Subgroup) &&
      context_.kind.shader)
    visitSubgroupScope(context_, instruction);
  if (mayNeedDeviceScope && constant == toWord(Scope::Device))
    context_.require(instruction, {kDeviceScope,
                                   "uses of the Device scope under the Vulkan memory model",
                                   {Capability::VulkanMemoryModelDeviceScope}});

  const OperandKind valueKind =
      kind == OperandKind::IdMemorySemantics ? OperandKind::MemorySemantics : OperandKind::Scope;
  const grammar::KindInfo &info = grammar::kindInfo(valueKind);
  forEachEnumerant(info, static_cast<Word>(*constant), [&](Word value) {
    if (const grammar::Entry *enumerant = info.enumerants.find(value))
      use(instruction, *enumerant, Route::ConstantId, valueKind);
  });
}

void GrammarRules::visitExtendedInstruction(Instruction instruction) {
  const op::ExtInst call{instruction};
  const InstructionSet set = context_.module.instructionSet(call.set());
  if (set == InstructionSet::NonSemantic || set == InstructionSet::ShaderDebugInfo)
    return;
  if (const grammar::Entry *entry = grammar::instructionsOf(set).find(call.instruction()))
    return use(instruction, *entry, Route::ExtendedInstruction);
  const std::string name = quote(op::ExtInstImport{context_.module.definition(call.set())}.name());
  context_.cannotAnalyze(instruction, kUnknownOpcode,
                         set == InstructionSet::Unknown
                             ? concat("instructions of the set ", name)
                             : concat("uses of instruction ", call.instruction(), " of ", name),
                         kUnchecked);
}

void GrammarRules::use(Instruction instruction, const grammar::Entry &entry, Route route,
                       OperandKind kind) {
  std::uint16_t &place = madeByEntry_[entry.index()];
  if (!place) {
    Made &fresh = made_.emplace_back();
    for (Requirement &requirement : requirementsOf(entry, route, kind))
      fresh.first = context_.add(std::move(requirement)) - fresh.count++;
    place = made_.size();
  }
  const Made made = made_[place - 1];
  for (std::uint32_t index = made.first; index < made.first + made.count; ++index) {
    context_.addUse(index, instruction);
    used_.push_back(index);
  }
}

std::vector<Requirement> GrammarRules::requirementsOf(const grammar::Entry &entry, Route route,
                                                      OperandKind kind) const {
  const bool isOpcode = route == Route::Opcode;
  const auto op = static_cast<Op>(entry.value);
  std::vector<Requirement> result;
  auto add = [&](const Rule &rule) -> Requirement & {
    const bool hasKind = route == Route::Operand || route == Route::ConstantId;
    return result.emplace_back(
        Requirement{.rule = &rule,
                    .level = Level::Error,
                    .subject = concat("uses of ", hasKind ? grammar::kindInfo(kind).name() : "",
                                      hasKind ? " " : "", entry.name()),
                    .fromGrammar = true});
  };
  if (isOpcode && isRefinedByRule(op))
    return result;

  const std::vector<std::string_view> extensions = entry.extensions();
  if (!entry.capabilities().empty()) {
    Requirement &requirement = add(kGrammar);
    requirement.capabilities.assign(entry.capabilities().begin(), entry.capabilities().end());
    if (isMereMention(kind, entry.value))
      requirement.level = Level::Keep;
    // That extension enables these with no capability (SPIRV-Tools issue 991).
    if ((isOpcode && std::ranges::count(extensions, kAmdBallot)) ||
        (kind == OperandKind::GroupOperation &&
         entry.value <= toWord(GroupOperation::ExclusiveScan)))
      requirement.extensions = {kAmdBallot};
  }

  // spirv-val judges an opcode that lists capabilities by those alone, bar one.
  const bool isLeftToCapability =
      isOpcode && !entry.capabilities().empty() && op != Op::TerminateInvocation;
  if (!entry.isCoreIn({}) && (entry.coreSince() || !extensions.empty()) &&
      route != Route::ConstantId && (!isLeftToCapability || outlastsItsCapability(entry))) {
    Requirement &requirement = add(kGrammar);
    requirement.extensions = extensions;
    requirement.version = entry.coreSince();
    requirement.level = isLeftToCapability ? Level::Warning : Level::Error;
  }

  if (std::optional<Version> last = entry.lastVersion(); last && context_.module.version() > *last)
    add(kRemoved).predicate = concat("require SPIR-V ", last->str(), " or earlier");
  return result;
}

} // namespace spirv_legal
