// Which types are promoted, and to what.
#include "transforms/lowerings/list.h"
#include "transforms/lowerings/promotion/promoter.h"

namespace spirv_legal {
namespace {

/// The small type that a shader's requirement asks to compute with, or to declare at all.
Traits smallTypeOf(const Requirement &requirement) {
  if (requirement.fromGrammar || requirement.capabilities.empty())
    return 0;
  switch (requirement.capabilities.front()) {
  case Capability::Int8: return trait::kInt8;
  case Capability::Int16: return trait::kInt16;
  case Capability::Float16:
  case Capability::Float16Buffer: return trait::kHalf;
  default: return 0;
  }
}

bool asksForSmallType(const Subject &subject, const Requirement &requirement) {
  return subject.analysis.kind.shader && smallTypeOf(requirement) != 0;
}

void promoteSmallTypes(Rewrite &rewrite) {
  Traits lacked = 0;
  for (const UnmetUse &use : rewrite.uses())
    lacked |= smallTypeOf(*use.requirement);
  Promotions promotions;
  for (Instruction global : rewrite.module().globals())
    if ((global.is(Op::TypeInt) || global.is(Op::TypeFloat)) &&
        (rewrite.module().traits(global.result()) & lacked))
      promotions.emplace(global.result(), 32);
  Promoter(rewrite, std::move(promotions)).run();
}

bool asksForOddWidth(const Subject &, const Requirement &requirement) {
  return !requirement.fromGrammar &&
         asksFor(requirement, {Capability::ArbitraryPrecisionIntegersALTERA});
}

Word nextWidth(const Rewrite &rewrite, Word width) {
  const bool isKernel = !rewrite.subject().analysis.kind.shader;
  if (isKernel && width <= 8 && rewrite.environment().allows(Capability::Int8))
    return 8;
  if (isKernel && width <= 16 && rewrite.environment().allows(Capability::Int16))
    return 16;
  return width <= 32 ? 32 : 64;
}

void promoteOddWidths(Rewrite &rewrite) {
  Promotions promotions;
  for (const UnmetUse &use : rewrite.uses()) {
    if (!use.instruction.is(Op::TypeInt))
      rewrite.refuse(use.instruction, "it is not an integer type");
    else if (const Word width = bitWidthOf(use.instruction); width > 64)
      rewrite.refuse(use.instruction, "it is wider than 64 bits");
    else
      promotions.emplace(use.instruction.result(), nextWidth(rewrite, width));
  }
  if (rewrite.refusals().empty())
    Promoter(rewrite, std::move(promotions)).run();
}

} // namespace

constinit const Lowering kOddWidthLowering{.name = "odd-width-integers",
                                           .subject = "an integer of unusual width",
                                           .exactness = Exactness::Exact,
                                           .needs = {Capability::Int8, Capability::Int64},
                                           .removes = asksForOddWidth,
                                           .run = promoteOddWidths};

constinit const Lowering kSmallArithmeticLowering{.name = "small-arithmetic",
                                                  .subject = "an 8- or 16-bit type",
                                                  .exactness = Exactness::WithinSpecification,
                                                  .removes = asksForSmallType,
                                                  .run = promoteSmallTypes};

} // namespace spirv_legal
