// Lowers a module's version to the target's. The fix that follows declares the extensions that had
// become core, and the driver refuses what still needs the old version.
#include "module/types.h"
#include "transforms/lowerings/list.h"
#include "transforms/lowerings/version/parts.h"

namespace spirv_legal {
namespace {

/// All four lanes are read, since the index that picks one is the same in the whole quad.
void pickFromQuad(Rewrite &rewrite, Instruction use) {
  Builder &builder = rewrite.builder();
  const op::GroupNonUniformQuadBroadcast broadcast{use};
  const Id indexType = rewrite.module().definition(broadcast.index()).resultType();
  const unsigned lanes = lanesOf(rewrite.module().definition(use.resultType()));
  Value picked;
  for (Word lane = 0; lane < 4; ++lane) {
    const Id index = builder.constant(indexType, 1, lane).id;
    const Value value =
        builder.emit(use.op(), use.resultType(), {broadcast.execution(), broadcast.value(), index});
    if (lane == 0) {
      picked = value;
      continue;
    }
    const Value isLane = builder.emit(Op::IEqual, builder.boolType(1), {broadcast.index(), index});
    picked = selectByScalar(builder, lanes, isLane.id, value, picked, lane == 3 ? use.result() : 0);
  }
  builder.replace(use);
}

void lowerBroadcast(Rewrite &rewrite, Instruction use) {
  const Id lane = op::GroupNonUniformBroadcast{use}.invocationId();
  if (rewrite.module().definition(lane).opClass() == OpClass::ConstantCreation)
    return;
  if (use.is(Op::GroupNonUniformBroadcast))
    replaceBy(rewrite.builder(), use, Op::GroupNonUniformShuffle, use.operands());
  else
    pickFromQuad(rewrite, use);
}

void lowerVersion(Rewrite &rewrite) {
  const Version to = rewrite.environment().target().highestVersion();
  keepGuarantees(rewrite, to);
  lowerAnnotations(rewrite, to);
  for (Instruction instruction : rewrite.module().instructions()) {
    rewrite.builder().moveTo(instruction);
    if (to < Version{5} && (instruction.is(Op::GroupNonUniformBroadcast) ||
                            instruction.is(Op::GroupNonUniformQuadBroadcast)))
      lowerBroadcast(rewrite, instruction);
    for (const auto lower : {lowerComposite, lowerAccess})
      if (const std::string_view reason = lower(rewrite, instruction, to); !reason.empty())
        rewrite.refuse(instruction, reason);
  }
  rewrite.builder().setVersion(to);
}

bool asksForTermination(const Subject &, const Requirement &requirement) {
  return asksFor(requirement, "SPV_KHR_terminate_invocation");
}

void terminateByKill(Rewrite &rewrite) {
  // Some drivers only demote at OpKill, so the newer instruction stays wherever it may.
  for (const UnmetUse &use : rewrite.uses())
    if (!use.mayStay)
      replaceBy(rewrite.builder(), use.instruction, Op::Kill, {});
}

} // namespace

constinit const Lowering kVersionLowering{.name = "version",
                                          .subject = "a later SPIR-V version",
                                          .exactness = Exactness::WithinSpecification,
                                          .lowersVersion = true,
                                          .run = lowerVersion};

constinit const Lowering kTerminateInvocationLowering{.name = "terminate-invocation",
                                                      .subject = "OpTerminateInvocation",
                                                      .exactness = Exactness::WithinSpecification,
                                                      .removes = asksForTermination,
                                                      .run = terminateByKill};

} // namespace spirv_legal
