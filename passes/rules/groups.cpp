// Non-uniform arithmetic needs the capability of its group operation, not any on the opcode's list.
#include "rules/context.h"

namespace spirv_legal {
namespace {

using enum Capability;

constexpr Rule kGroupOperation{"group-operation",
                               "Non-uniform arithmetic needs the capability for its operation"};

bool isNonUniformArithmetic(Op op) {
  return Op::GroupNonUniformIAdd <= op && op <= Op::GroupNonUniformLogicalXor;
}

Interest visit(Context &context, Instruction instruction) {
  if (!isNonUniformArithmetic(instruction.op()))
    return Interest::None;
  static_assert(op::GroupNonUniformIAdd::kOperationAt ==
                op::GroupNonUniformLogicalXor::kOperationAt);
  const GroupOperation operation = op::GroupNonUniformIAdd{instruction}.operation();
  if (operation <= GroupOperation::ExclusiveScan)
    context.require(
        instruction,
        {kGroupOperation, "non-uniform reductions and scans", {GroupNonUniformArithmetic}});
  else if (operation == GroupOperation::ClusteredReduce)
    context.require(instruction,
                    {kGroupOperation, "clustered reductions", {GroupNonUniformClustered}});
  else
    context.require(instruction,
                    {kGroupOperation, "partitioned operations", {GroupNonUniformPartitionedEXT}});
  return Interest::Again;
}

} // namespace

constinit const RuleFamily kGroupRules{
    .rules = {&kGroupOperation}, .visit = visit, .refines = isNonUniformArithmetic};

} // namespace spirv_legal
