// The lowerings of 16-bit floats: erasing bfloat16 or half, and widening single uses of bfloat16.
#include "module/operands.h"
#include "rules/allow_list.h"
#include "rules/bfloat16.h"
#include "support/text.h"
#include "transforms/lowerings/float16/builtin_imports.h"
#include "transforms/lowerings/float16/recipes.h"
#include "transforms/lowerings/list.h"

namespace spirv_legal::float16 {
namespace {

/// Rewrites instructions so that they don't compute in the narrow type.
class Rewriter {
public:
  /// `uses` has the places of the instructions that `lower` will get, other than conversions.
  Rewriter(Rewrite &rewrite, NarrowType type, Storage storage, std::span<const Offset> uses)
      : retyping(rewrite.retype(storage == Storage::Native
                                    ? std::vector<TypeChange>()
                                    : erasingChanges(rewrite.module(), type))),
        controls(rewrite.module(), rewrite.builder()), rewrite_(rewrite),
        chains_(rewrite.module(), rewrite.builder(), controls, type.trait, uses),
        recipes_(rewrite.module(), rewrite.builder(), retyping, controls, chains_, type, storage,
                 rewrite.environment().allows(Capability::Int16)) {}

  /// Call it after every other change.
  void finishChains() {
    if (!rewrite_.refusals().empty())
      return;
    if (const Instruction phi = recipes_.widenPhis())
      rewrite_.refuse(phi, "it doesn't follow the blocks that it names");
  }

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
  Chains chains_;
  Recipes recipes_;
};

/// The places of the uses that need more than the type, whether or not the target has that.
std::vector<Offset> bfloat16Computations(const Subject &subject) {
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

std::vector<Offset> halfComputations(const ModuleView &module) {
  std::vector<Offset> uses;
  for (Instruction instruction : module.from(module.firstFunction()))
    if (mayInvolve(module, instruction, trait::kHalf) && !movesOrConverts(instruction) &&
        !isBeyondJudgement(module, instruction) &&
        ((module.traits(instruction.resultType()) | operandTraits(module, instruction)) &
         trait::kHalf))
      uses.push_back(module.offsetOf(instruction));
  return uses;
}

/// Conversions need only the type, so they are no work until it is erased.
bool isOnlyLegalWithType(const ModuleView &module, Instruction instruction, Traits narrow) {
  const bool converts =
      instruction.opClass() == OpClass::Conversion && !instruction.is(Op::Bitcast);
  return (converts || instruction.is(Op::BFloat16MulAddQCOM)) &&
         ((module.traits(instruction.resultType()) |
           module.traits(op::FConvert{instruction}.floatValue())) &
          narrow);
}

/// The bulk of any function. Unless it computes, it changes only if one of its types is merged.
bool isOrdinary(Instruction instruction) {
  switch (instruction.opClass()) {
  case OpClass::Arithmetic:
  case OpClass::Bit:
  case OpClass::Composite:
  case OpClass::ControlFlow:
  case OpClass::Memory:
  case OpClass::RelationalAndLogical: return true;
  default: return false;
  }
}

bool asksForType(const Subject & /*subject*/, const Requirement &requirement) {
  return judgesBFloat16Type(*requirement.rule);
}

bool asksForMore(const Subject & /*subject*/, const Requirement &requirement) {
  return judgesBFloat16Use(*requirement.rule);
}

/// Pointers to half need only Float16Buffer, which is another alternative of their requirement.
bool asksForHalfValues(const Subject &subject, const Requirement &requirement) {
  return !subject.analysis.kind.shader && requirement.capabilities.size() == 1 &&
         asksFor(requirement, {Capability::Float16});
}

void erase(Rewrite &rewrite, NarrowType type, Storage storage, std::span<const Offset> computing) {
  const ModuleView &module = rewrite.module();
  Rewriter rewriter(rewrite, type, storage, computing);
  Builder &builder = rewrite.builder();
  const BuiltinImports imports(module, type.trait);
  auto next = computing.begin();
  for (Instruction instruction : module.instructions()) {
    const bool computes = next != computing.end() && *next == module.offsetOf(instruction);
    next += computes;
    if (!computes && isOrdinary(instruction) && !imports.mayConcern(instruction) &&
        !rewriter.retyping.usesMergedType(instruction))
      continue;
    if (imports.declares(instruction)) {
      builder.remove(instruction);
    } else if (const BuiltinImport *builtin = imports.usedBy(module, instruction)) {
      const std::vector<Word> equivalent = imports.equivalentOf(module, instruction, *builtin);
      if (equivalent.empty())
        rewrite.refuse(instruction, concat("the driver defines '", builtin->name, "' for ",
                                           type.format.name, ", not for integers"));
      else
        rewriter.replace(instruction, Instruction(equivalent.data()));
    } else if (computes || isOnlyLegalWithType(module, instruction, type.trait)) {
      rewriter.lower(instruction);
    } else if (auto reason = eraseIn(instruction, module, type.trait, rewriter.retyping, builder);
               !reason.empty()) {
      rewrite.refuse(instruction, reason);
    }
  }
  rewriter.finishChains();
  rewriter.controls.dropRemaining(type.trait);
}

void eraseBFloat16(Rewrite &rewrite) {
  erase(rewrite, kBFloat16,
        !rewrite.environment().kind().shader &&
                rewrite.environment().allows(Capability::BFloat16ConversionINTEL)
            ? Storage::IntegerWithIntelConversions
            : Storage::Integer,
        bfloat16Computations(rewrite.subject()));
}

void eraseHalf(Rewrite &rewrite) {
  erase(rewrite, kHalf, Storage::Integer, halfComputations(rewrite.module()));
}

void widen(Rewrite &rewrite) {
  std::vector<Offset> uses;
  for (const UnmetUse &use : rewrite.uses())
    // Of the uses that get only a warning, only prefetch has a rewrite.
    if (isError(*use.requirement, rewrite.environment().target()) || use.instruction.isExtInst())
      uses.push_back(rewrite.module().offsetOf(use.instruction));
  Rewriter rewriter(rewrite, kBFloat16, Storage::Native, uses);
  for (Offset use : uses)
    rewriter.lower(rewrite.module().at(use));
  rewriter.finishChains();
}

} // namespace
} // namespace spirv_legal::float16

namespace spirv_legal {

constinit const Lowering kBFloat16TypeLowering{.name = "bfloat16-type",
                                               .subject = "bfloat16",
                                               .exactness = Exactness::WithinSpecification,
                                               .needs = {Capability::Int16},
                                               .removes = float16::asksForType,
                                               .run = float16::eraseBFloat16};

constinit const Lowering kKernelHalfLowering{.name = "kernel-half",
                                             .subject = "half",
                                             .exactness = Exactness::WithinSpecification,
                                             .needs = {Capability::Int16},
                                             .removes = float16::asksForHalfValues,
                                             .run = float16::eraseHalf};

constinit const Lowering kBFloat16ArithmeticLowering{.name = "bfloat16-arithmetic",
                                                     .subject = "bfloat16",
                                                     .exactness = Exactness::WithinSpecification,
                                                     .removes = float16::asksForMore,
                                                     .run = float16::widen};

} // namespace spirv_legal
