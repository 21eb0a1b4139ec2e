// The stages, types and operands of sub-group operations. Their kinds go by capability.
#include "rules/device/feature_rule.h"
#include "rules/device/stages.h"

namespace spirv_legal {
namespace {

void checkStages(Context &context, std::span<const Instruction> operations) {
  forEachUseByStage(context.module, operations, [&](const Stage &stage, Instruction operation) {
    require(context, operation,
            {"sub-group operations", stage.subgroups, "VUID-RuntimeSpirv-None-06343"}, stage.where);
    const bool isQuad =
        operation.is(Op::GroupNonUniformQuadBroadcast) || operation.is(Op::GroupNonUniformQuadSwap);
    if (isQuad && stage.model != ExecutionModel::Fragment &&
        stage.model != ExecutionModel::GLCompute)
      require(
          context, operation,
          {"quad operations", "subgroupQuadOperationsInAllStages", "VUID-RuntimeSpirv-None-06342"},
          stage.where);
  });
}

Instruction operandTypeOf(const ModuleView &module, Instruction operation) {
  if (operation.is(Op::GroupNonUniformAllEqual))
    return module.typeOf(op::GroupNonUniformAllEqual{operation}.value());
  if (operation.is(Op::GroupNonUniformPartitionEXT))
    return module.typeOf(op::GroupNonUniformPartitionEXT{operation}.value());
  return module.definition(operation.resultType());
}

bool isExtendedType(Instruction scalar) {
  return scalar.is(Op::TypeInt) ? bitWidthOf(scalar) != 32
                                : scalar.is(Op::TypeFloat) && bitWidthOf(scalar) == 16;
}

void checkOperands(Context &context, Instruction operation) {
  auto varies = [&](Id id) {
    return context.module.definition(id).opClass() != OpClass::ConstantCreation;
  };
  if (operation.is(Op::GroupNonUniformBroadcast) &&
      varies(op::GroupNonUniformBroadcast{operation}.invocationId()))
    require(context, operation,
            {"broadcasts from an invocation that is no constant", "subgroupBroadcastDynamicId",
             "VUID-RuntimeSpirv-subgroupBroadcastDynamicId-06277"});
  else if (operation.is(Op::GroupNonUniformQuadBroadcast) &&
           varies(op::GroupNonUniformQuadBroadcast{operation}.index()))
    require(context, operation,
            {"quad broadcasts from an index that is no constant", "subgroupBroadcastDynamicId",
             "VUID-RuntimeSpirv-subgroupBroadcastDynamicId-06276"});
  else if (operation.is(Op::GroupNonUniformRotateKHR) &&
           op::GroupNonUniformRotateKHR{operation}.hasClusterSize())
    require(context, operation,
            {"clustered rotations", "shaderSubgroupRotateClustered",
             "VUID-RuntimeSpirv-shaderSubgroupRotateClustered-09566"});
}

Interest visit(Context &context, Instruction operation) {
  if (operation.opClass() != OpClass::NonUniform && !operation.is(Op::GroupNonUniformRotateKHR))
    return Interest::None;
  // Vulkan allows these no scope but the sub-group.
  context.defer(checkStages, operation);
  if (isExtendedType(scalarOf(context.module, operandTypeOf(context.module, operation))))
    require(context, operation,
            {"sub-group operations on half or on 8-, 16- or 64-bit integers",
             "shaderSubgroupExtendedTypes", "VUID-RuntimeSpirv-None-06275"});
  checkOperands(context, operation);
  return Interest::Again;
}

} // namespace

constinit const RuleFamily kSubgroupRules{.visit = visit};

} // namespace spirv_legal
