// What cooperative matrices and dot products need for their components and layouts.
#include "rules/context.h"

namespace spirv_legal {
namespace {

using enum Capability;

constexpr Rule kCooperativeMatrix{"cooperative-matrix", "A cooperative matrix needs capabilities "
                                                        "for its layout and its conversions"};
constexpr Rule kDotInput{"dot-product-input", "A dot product needs the capability for its inputs"};

/// The word that holds the id of the memory layout, or 0.
unsigned layoutWord(Op op) {
  switch (op) {
  case Op::CooperativeMatrixStoreKHR: return 3;
  case Op::CooperativeMatrixLoadKHR: return 4;
  case Op::CooperativeMatrixStoreCheckedINTEL:
  case Op::CooperativeMatrixStoreOffsetINTEL:
  case Op::CooperativeMatrixPrefetchINTEL: return 5;
  case Op::CooperativeMatrixLoadCheckedINTEL:
  case Op::CooperativeMatrixLoadOffsetINTEL: return 6;
  default: return 0;
  }
}

void visitLayout(Context &context, Instruction access, Id layoutId) {
  const std::optional<std::uint64_t> layout = constantValue(context.module, layoutId);
  if (!layout)
    context.keep(access, {CooperativeMatrixLayoutsARM, PackedCooperativeMatrixINTEL});
  else if (layout == toWord(CooperativeMatrixLayout::PackedINTEL))
    // icpx ships these without the capability.
    context.require(access, {.rule = kCooperativeMatrix,
                             .subject = "packed matrix layouts",
                             .capabilities = {PackedCooperativeMatrixINTEL},
                             .level = Level::Warning});
  else if (layout == toWord(CooperativeMatrixLayout::RowBlockedInterleavedARM) ||
           layout == toWord(CooperativeMatrixLayout::ColumnBlockedInterleavedARM))
    context.require(
        access, {kCooperativeMatrix, "interleaved matrix layouts", {CooperativeMatrixLayoutsARM}});
}

void visitIntegerDot(Context &context, Instruction dot) {
  static_assert(op::SDot::kVector1At == op::SUDotAccSat::kVector1At);
  const Instruction input = context.module.typeOf(op::SDot{dot}.vector1());
  if (input.is(Op::TypeInt))
    context.require(dot,
                    {kDotInput, "dot products of packed bytes", {DotProductInput4x8BitPacked}});
  else if (lanesOf(input) == 4 && (context.module.traits(input.result()) & trait::kInt8))
    context.require(
        dot,
        {kDotInput, "dot products of four bytes", {DotProductInput4x8Bit, DotProductInputAll}});
  else
    context.require(dot, {kDotInput, "dot products of integer vectors", {DotProductInputAll}});
}

bool isMixedDot(Op op) { return op == Op::FDot2MixAcc32VALVE || op == Op::FDot2MixAcc16VALVE; }

Interest visit(Context &context, Instruction instruction) {
  const ModuleView &module = context.module;
  const Op op = instruction.op();
  auto requireOnMatrix = [&](std::string_view subject, Capability capability) {
    if (isCooperativeMatrix(module.definition(instruction.resultType())))
      context.require(instruction, {kCooperativeMatrix, subject, {capability}});
  };

  if (unsigned at = layoutWord(op)) {
    visitLayout(context, instruction, instruction[at]);
  } else if (Op::SDot <= op && op <= Op::SUDotAccSat) {
    visitIntegerDot(context, instruction);
  } else if (isMixedDot(op)) {
    static_assert(op::FDot2MixAcc32VALVE::kVector1At == op::FDot2MixAcc16VALVE::kVector1At);
    if (!(module.traits(op::FDot2MixAcc32VALVE{instruction}.vector1()) & trait::kBFloat16))
      context.require(instruction,
                      {kDotInput,
                       "mixed dot products of half",
                       {op == Op::FDot2MixAcc32VALVE ? DotProductFloat16AccFloat32VALVE
                                                     : DotProductFloat16AccFloat16VALVE}});
  } else if (op == Op::RoundFToTF32INTEL) {
    requireOnMatrix("TF32 roundings of a matrix", CooperativeMatrixTF32ComponentTypeINTEL);
  } else if (op == Op::ConvertFToBF16INTEL || op == Op::ConvertBF16ToFINTEL) {
    requireOnMatrix("BF16 conversions of a matrix", CooperativeMatrixBFloat16ComponentTypeINTEL);
  } else if (op == Op::TypeCooperativeMatrixKHR && context.kind.shader) {
    // spirv-val asks only where the capability is written out, as a fix does under Vulkan's model.
    const bool isEnforced =
        module.declarations().capabilities.contains(CooperativeMatrixKHR) ||
        op::MemoryModel{module.memoryModel()}.memoryModel() == MemoryModel::Vulkan;
    context.require(instruction, {.rule = kCooperativeMatrix,
                                  .subject = "cooperative matrices in a shader",
                                  .capabilities = {VulkanMemoryModel},
                                  .level = isEnforced ? Level::Error : Level::Vulkan});
  } else {
    return Interest::None;
  }
  return Interest::Again;
}

} // namespace

constinit const RuleFamily kMatrixRules{
    .rules = {&kCooperativeMatrix, &kDotInput},
    .capabilities = {DotProductInput4x8BitPacked, DotProductInput4x8Bit, DotProductInputAll},
    .visit = visit,
    .refines = isMixedDot};

} // namespace spirv_legal
