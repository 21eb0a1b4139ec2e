// The two lowerings of bfloat16: erasing the type, and widening single uses of it.
#include "rules/bfloat16.h"

#include "module/types.h"
#include "support/text.h"
#include "transforms/lowerings/bfloat16/builtin_imports.h"
#include "transforms/lowerings/bfloat16/recipes.h"
#include "transforms/lowerings/list.h"

namespace spirv_legal::bfloat16 {
namespace {

/// Rewrites instructions so that they don't compute in bfloat16.
class Rewriter {
public:
  Rewriter(Rewrite &rewrite, Storage storage)
      : retyping(rewrite.retype(storage == Storage::BFloat16 ? std::vector<TypeChange>()
                                                             : erasingChanges(rewrite.module()))),
        controls(rewrite.module(), rewrite.builder()), rewrite_(rewrite),
        recipes_(rewrite.module(), rewrite.builder(), retyping, controls, storage,
                 rewrite.environment().allows(Capability::Int16)) {}

  void lower(Instruction use) {
    if (rewrite_.module().offsetOf(use) >= rewrite_.module().firstFunction())
      replace(use, use);
    else if (isCooperativeMatrix(use))
      rewrite_.refuse(use, kCooperativeMatrixReason);
    else
      rewrite_.refuse(use, use.is(Op::SpecConstantOp) ? kSpecConstantReason
                                                      : "it is part of the module's interface");
  }

  void replace(Instruction old, Instruction equivalent) {
    Builder &builder = rewrite_.builder();
    builder.moveTo(old);
    if (const std::string_view reason = recipes_.lower(equivalent); !reason.empty())
      return rewrite_.refuse(old, reason);
    builder.replace(old);
    rewrite_.countUses();
  }

  Retyping &retyping;
  FloatControls controls;

private:
  Rewrite &rewrite_;
  Recipes recipes_;
};

/// The places of the uses that need more than the type, whether or not the target has that.
std::vector<Offset> computingUses(const Subject &subject) {
  std::vector<Offset> uses;
  for (const Requirement &requirement : subject.analysis.requirements) {
    if (!judgesBFloat16Use(*requirement.rule))
      continue;
    const auto sorted = std::ssize(uses);
    std::ranges::copy_if(requirement.uses, std::back_inserter(uses), [&](Offset use) {
      // Memory instructions only move the bits, which suits an integer as well.
      const Instruction instruction = subject.module.at(use);
      return instruction.opClass() != OpClass::Memory || isVariable(instruction);
    });
    std::ranges::inplace_merge(uses, uses.begin() + sorted);
  }
  uses.erase(std::ranges::unique(uses).begin(), uses.end());
  return uses;
}

/// Conversions need only the type, so they are no work until it is erased.
bool isOnlyLegalWithType(const ModuleView &module, Instruction instruction) {
  const bool converts =
      instruction.opClass() == OpClass::Conversion && !instruction.is(Op::Bitcast);
  return (converts || instruction.is(Op::BFloat16MulAddQCOM)) &&
         ((module.traits(instruction.resultType()) |
           module.traits(op::FConvert{instruction}.floatValue())) &
          trait::kBFloat16);
}

bool asksForType(const Subject & /*subject*/, const Requirement &requirement) {
  return judgesBFloat16Type(*requirement.rule);
}

bool asksForMore(const Subject & /*subject*/, const Requirement &requirement) {
  return judgesBFloat16Use(*requirement.rule);
}

void erase(Rewrite &rewrite) {
  const ModuleView &module = rewrite.module();
  Rewriter rewriter(rewrite, rewrite.environment().allows(Capability::BFloat16ConversionINTEL)
                                 ? Storage::IntegerWithIntelConversions
                                 : Storage::Integer);
  Builder &builder = rewrite.builder();
  const BuiltinImports imports(module);
  const std::vector<Offset> computing = computingUses(rewrite.subject());
  auto next = computing.begin();
  for (Instruction instruction : module.instructions()) {
    const bool computes = next != computing.end() && *next == module.offsetOf(instruction);
    next += computes;
    if (imports.declares(instruction)) {
      builder.remove(instruction);
    } else if (const BuiltinImport *builtin = imports.usedBy(module, instruction)) {
      const std::vector<Word> equivalent = imports.equivalentOf(module, instruction, *builtin);
      if (equivalent.empty())
        rewrite.refuse(instruction, concat("the driver defines '", builtin->name,
                                           "' for bfloat16, not for integers"));
      else
        rewriter.replace(instruction, Instruction(equivalent.data()));
    } else if (computes || isOnlyLegalWithType(module, instruction)) {
      rewriter.lower(instruction);
    } else if (auto reason = eraseIn(instruction, module, rewriter.retyping, builder);
               !reason.empty()) {
      rewrite.refuse(instruction, reason);
    }
  }
  rewriter.controls.dropRemaining(trait::kBFloat16);
}

void widen(Rewrite &rewrite) {
  Rewriter rewriter(rewrite, Storage::BFloat16);
  for (const UnmetUse &use : rewrite.uses())
    // Of the uses that draw only a warning, only prefetch has a rewrite.
    if (isError(*use.requirement, rewrite.environment().target()) || use.instruction.isExtInst())
      rewriter.lower(use.instruction);
}

} // namespace
} // namespace spirv_legal::bfloat16

namespace spirv_legal {

constinit const Lowering kBFloat16TypeLowering{.name = "bfloat16-type",
                                               .subject = "bfloat16",
                                               .exactness = Exactness::WithinSpecification,
                                               .needs = {Capability::Int16},
                                               .removes = bfloat16::asksForType,
                                               .run = bfloat16::erase};

constinit const Lowering kBFloat16ArithmeticLowering{.name = "bfloat16-arithmetic",
                                                     .subject = "bfloat16",
                                                     .exactness = Exactness::WithinSpecification,
                                                     .removes = bfloat16::asksForMore,
                                                     .run = bfloat16::widen};

} // namespace spirv_legal
