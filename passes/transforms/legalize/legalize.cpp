#include "transforms/legalize/legalize.h"

#include "module/types.h"
#include "resolve/usage.h"
#include "rules/bfloat16.h"
#include "support/text.h"
#include "transforms/legalize/builtin_imports.h"
#include "transforms/legalize/lowering.h"

#include <utility>

namespace spirv_legal {
namespace {

Storage storageFor(const Environment &environment) {
  if (environment.allows(Capability::BFloat16TypeKHR))
    return Storage::BFloat16;
  return environment.support(Capability::BFloat16ConversionINTEL) >= Support::Experimental
             ? Storage::IntegerWithIntelConversions
             : Storage::Integer;
}

/// A use that the target can't take. It is optional if it draws only a warning.
struct Work {
  Offset offset;
  bool isOptional;

  auto operator<=>(const Work &) const = default;
};

std::vector<Work> findWork(const ModuleView &module, const Analysis &analysis,
                           const Environment &environment, bool isErasing) {
  std::vector<Work> work;
  for (const Requirement &requirement : analysis.requirements) {
    if (!judgesBFloat16Use(*requirement.rule))
      continue;
    const bool isOptional = !isError(requirement, environment.target());
    if (!isErasing &&
        (canBeMet(requirement, environment) || (isOptional && !requirement.hasAlternatives())))
      continue;
    const auto sorted = std::ssize(work);
    for (Offset use : requirement.uses)
      // These only move the bits, which suits an integer as well.
      if (!isErasing || module.at(use).opClass() != OpClass::Memory || isVariable(module.at(use)))
        work.push_back({use, isOptional && !isErasing});
    std::inplace_merge(work.begin(), work.begin() + sorted, work.end());
  }
  return work;
}

/// Conversions need only the type, so they are no work until it is erased.
bool isOnlyLegalWithType(const ModuleView &module, Instruction instruction) {
  const bool converts =
      instruction.opClass() == OpClass::Conversion && !instruction.is(Op::Bitcast);
  return (converts || instruction.is(Op::BFloat16MulAddQCOM)) &&
         ((module.traits(instruction[1]) | module.traits(instruction[3])) & trait::kBFloat16);
}

class Legalizer {
public:
  Legalizer(const ModuleView &module, const Environment &environment, Storage storage,
            Legalization &result)
      : module_(module), isErasing_(storage != Storage::BFloat16), result_(result),
        builder_(module, result.patch), erasure_(module, result.patch, builder_, isErasing_),
        controls_(module, result.patch, builder_),
        lowering_(module, builder_, erasure_, controls_, storage,
                  environment.allows(Capability::Int16)) {
    if (isErasing_)
      imports_ = BuiltinImports(module);
  }

  void run(std::span<const Work> work) {
    bool awaitsFirstLabel = false;
    bool hasBody = false;
    for (Instruction instruction : module_.instructions()) {
      const Offset offset = module_.offsetOf(instruction);
      if (instruction.is(Op::Function) || instruction.is(Op::FunctionEnd)) {
        awaitsFirstLabel = instruction.is(Op::Function);
        hasBody = false;
      } else if (instruction.is(Op::Label) && std::exchange(awaitsFirstLabel, false)) {
        builder_.enterFunction(offset + instruction.size());
        hasBody = true;
      }
      const bool isWork = !work.empty() && work.front().offset == offset;
      const bool isOptional = isWork && work.front().isOptional;
      while (!work.empty() && work.front().offset == offset)
        work = work.subspan(1);

      if (imports_.declares(instruction))
        removeDeclaration(instruction);
      else if (const BuiltinImport *builtin = imports_.usedBy(module_, instruction))
        lowerCall(instruction, *builtin);
      else if (isWork || (isErasing_ && isOnlyLegalWithType(module_, instruction)))
        lower(instruction, hasBody, isOptional);
      else if (isErasing_)
        refuseIf(erasure_.update(instruction), instruction);
    }
    if (isErasing_)
      controls_.dropRemaining(trait::kBFloat16);
    builder_.finish();
  }

private:
  void lower(Instruction instruction, bool isInFunction, bool isOptional) {
    // Of the uses that draw only a warning, only prefetch has a rewrite.
    if (isOptional && !instruction.isExtInst())
      return;
    if (isInFunction)
      replace(instruction, instruction);
    else if (isCooperativeMatrix(instruction))
      refuseIf(kCooperativeMatrixReason, instruction);
    else
      refuseIf(instruction.is(Op::SpecConstantOp) ? kSpecConstantReason
                                                  : "it is part of the module's interface",
               instruction);
  }

  void replace(Instruction old, Instruction equivalent) {
    const std::string_view reason = lowering_.lower(equivalent);
    if (reason.empty())
      builder_.replace(old);
    refuseIf(reason, old);
  }

  void removeDeclaration(Instruction part) {
    result_.patch.replace(module_, part, {});
    controls_.forget(part.result());
  }

  void lowerCall(Instruction use, const BuiltinImport &builtin) {
    const std::vector<Word> equivalent = imports_.equivalentOf(module_, use, builtin);
    if (equivalent.empty())
      refuseIf(concat("the driver defines '", builtin.name, "' for bfloat16, not for integers"),
               use);
    else
      replace(use, Instruction(equivalent.data()));
  }

  void refuseIf(std::string_view reason, Instruction instruction) {
    if (reason.empty())
      return;
    auto [entry, isNew] =
        refusalByReason_.try_emplace(std::string(reason), result_.refusals.size());
    if (isNew)
      result_.refusals.emplace_back(Severity::Error, kCannotLegalize,
                                    concat("this use of bfloat16 can't be rewritten: ", reason));
    result_.refusals[entry->second].sources[0].uses.push_back(module_.offsetOf(instruction));
  }

  const ModuleView &module_;
  bool isErasing_;
  Legalization &result_;
  Builder builder_;
  Erasure erasure_;
  FloatControls controls_;
  Lowering lowering_;
  BuiltinImports imports_;
  std::map<std::string, std::size_t> refusalByReason_;
};

bool isBFloat16Capability(Capability capability) {
  return grammar::withImplied({capability}).contains(Capability::BFloat16TypeKHR);
}

} // namespace

Legalization legalize(const ModuleView &module, const Analysis &analysis, const Target &target) {
  Legalization result{.patch = Patch(module)};
  if (!(module.allTraits() & trait::kBFloat16))
    return result;
  const Environment environment(module, analysis.kind, target);
  const Storage storage = storageFor(environment);
  const bool isErasing = storage != Storage::BFloat16;
  const std::vector<Work> work = findWork(module, analysis, environment, isErasing);
  if (isErasing || !work.empty())
    Legalizer(module, environment, storage, result).run(work);
  return result;
}

Declarations withoutStaleBFloat16(const Subject &subject, const Target &target, bool wasRewritten) {
  const Environment environment(subject.module, subject.analysis.kind, target);
  const bool dropsUnused = wasRewritten && subject.analysis.isComplete;
  Usage usage = findUsage(subject, target, false);
  Declarations kept = subject.declared;
  std::erase_if(kept.capabilities, [&](Capability capability) {
    return isBFloat16Capability(capability) &&
           (!environment.allows(capability) ||
            (dropsUnused && !usage.capabilities.contains(capability)));
  });

  addEnablingExtensions(usage, grammar::withImplied(kept.capabilities), subject, target);
  for (const grammar::Entry &entry : grammar::capabilities().entries()) {
    const auto capability = static_cast<Capability>(entry.value);
    if ((capability != Capability::BFloat16TypeKHR && entry.capabilities().empty()) ||
        !isBFloat16Capability(capability))
      continue;
    for (std::string_view extension : entry.extensions())
      if (!environment.allows(extension) || (dropsUnused && !usage.extensions.contains(extension)))
        kept.extensions.erase(std::string(extension));
  }
  return kept;
}

} // namespace spirv_legal
