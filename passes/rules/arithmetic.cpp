// What computations need for their rounding, their operand types, or being done in a constant.
#include "grammar/extended_accessors.h"
#include "module/decorations.h"
#include "rules/context.h"

namespace spirv_legal {
namespace {

using enum Capability;

constexpr Rule kSpecConstantOp{"spec-constant-op",
                               "OpSpecConstantOp takes some opcodes only in kernels or in shaders"};
constexpr Rule kRoundingMode{"rounding-mode", "FPRoundingMode needs a capability in Vulkan, and "
                                              "on a kernel's division and square root"};
constexpr Rule kOperandType{"operand-type", "An instruction takes this type only by an extension"};
constexpr Rule kRayFlags{"ray-flags", "Some ray flags need a capability"};

void visitSpecConstantOp(Context &context, Instruction constant) {
  switch (static_cast<Op>(op::SpecConstantOp{constant}.opcode())) {
  case Op::QuantizeToF16:
    return context.require(constant,
                           {kSpecConstantOp, "constants made by QuantizeToF16", {Shader}});
  case Op::UConvert:
    return context.require(constant, {kSpecConstantOp,
                                      "constants made by UConvert",
                                      {Kernel},
                                      {"SPV_AMD_gpu_shader_int16"},
                                      Version{4}});
  case Op::ConvertFToS:
  case Op::ConvertSToF:
  case Op::ConvertFToU:
  case Op::ConvertUToF:
  case Op::ConvertPtrToU:
  case Op::ConvertUToPtr:
  case Op::GenericCastToPtr:
  case Op::PtrCastToGeneric:
  case Op::Bitcast:
  case Op::FNegate:
  case Op::FAdd:
  case Op::FSub:
  case Op::FMul:
  case Op::FDiv:
  case Op::FRem:
  case Op::FMod:
  case Op::AccessChain:
  case Op::InBoundsAccessChain:
  case Op::PtrAccessChain:
  case Op::InBoundsPtrAccessChain:
    return context.require(
        constant, {kSpecConstantOp, "constants computed from floats or pointers", {Kernel}});
  default: return;
  }
}

void requireAmdHalf(Context &context, Instruction use) {
  if (context.module.traits(use.resultType()) & trait::kHalf)
    context.require(use, {.rule = kOperandType,
                          .subject = "derivatives and interpolations of half",
                          .extensions = {"SPV_AMD_gpu_shader_half_float"}});
}

void visitGlsl(Context &context, Instruction call) {
  const ModuleView &module = context.module;
  const auto which = extendedOp<GLSLStd450>(call);
  if (GLSLStd450::InterpolateAtCentroid <= which && which <= GLSLStd450::InterpolateAtOffset)
    requireAmdHalf(context, call);
  if (which != GLSLStd450::Frexp && which != GLSLStd450::FrexpStruct)
    return;
  constexpr unsigned kExponentMemberAt = op::TypeStruct::kMemberTypesAt + 1;
  const Id exponent = which == GLSLStd450::Frexp
                          ? pointeeOf(module.typeOf(glsl_std::Frexp{call}.exp()))
                          : module.definition(call.resultType())[kExponentMemberAt];
  if (module.traits(exponent) & trait::kInt16)
    context.require(call, {.rule = kOperandType,
                           .subject = "uses of Frexp with a 16-bit exponent",
                           .extensions = {"SPV_AMD_gpu_shader_int16"}});
}

bool isOpenCL(const ModuleView &module, Instruction call, OpenCLStd which) {
  return call.isExtInst() && extendedOp<OpenCLStd>(call) == which &&
         extendedSetOf(module, call) == InstructionSet::OpenCLStd;
}

void visitExtInst(Context &context, Instruction call) {
  const ModuleView &module = context.module;
  if (context.kind.shader && extendedSetOf(module, call) == InstructionSet::GLSLStd450)
    return visitGlsl(context, call);
  if (isOpenCL(module, call, OpenCLStd::Printf) &&
      pointerStorage(module.typeOf(opencl_std::Printf{call}.format())) !=
          StorageClass::UniformConstant)
    context.require(call, {.rule = kOperandType,
                           .subject = "printf formats outside constant memory",
                           .extensions = {"SPV_EXT_relaxed_printf_string_address_space"}});
}

void visitRayFlags(Context &context, Instruction trace, Id flagsId) {
  const std::uint64_t flags = constantValue(context.module, flagsId).value_or(0);
  auto requireFor = [&](Word bits, std::string_view subject, Capability capability, Level level) {
    if (flags & bits)
      context.require(
          trace,
          {.rule = kRayFlags, .subject = subject, .capabilities = {capability}, .level = level});
  };
  requireFor(toWord(RayFlags::SkipTrianglesKHR) | toWord(RayFlags::SkipAABBsKHR),
             "rays that skip triangles or boxes", RayTraversalPrimitiveCullingKHR, Level::Warning);
  requireFor(toWord(RayFlags::ForceOpacityMicromap2StateEXT), "rays that force two-state opacity",
             RayTracingOpacityMicromapEXT, Level::Error);
}

Interest visit(Context &context, Instruction instruction) {
  if (instruction.is(Op::SpecConstantOp))
    visitSpecConstantOp(context, instruction);
  else if (instruction.isExtInst())
    visitExtInst(context, instruction);
  else if (instruction.opClass() == OpClass::Derivative)
    requireAmdHalf(context, instruction);
  else if (instruction.is(Op::TraceRayKHR))
    visitRayFlags(context, instruction, op::TraceRayKHR{instruction}.rayFlags());
  else if (instruction.is(Op::RayQueryInitializeKHR))
    visitRayFlags(context, instruction, op::RayQueryInitializeKHR{instruction}.rayFlags());
  else
    return Interest::None;
  return Interest::Again;
}

void visitModule(Context &context) {
  const ModuleView &module = context.module;
  for (const Decorated &decorated : findDecorated(module, Decoration::FPRoundingMode)) {
    const Instruction rounded = module.definition(decorated.target);
    if (context.kind.shader)
      context.require(
          decorated.decoration,
          {.rule = kRoundingMode,
           .subject = "rounding modes in a shader",
           .capabilities = {StorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16,
                            WorkgroupMemoryExplicitLayout16BitAccessKHR},
           .level = Level::Vulkan});
    else if (rounded.is(Op::FDiv) || isOpenCL(module, rounded, OpenCLStd::Sqrt))
      context.require(rounded, {kRoundingMode,
                                "divisions and square roots with a rounding mode",
                                {RoundedDivideSqrtINTEL}});
  }
}

} // namespace

constinit const RuleFamily kArithmeticRules{
    .rules = {&kSpecConstantOp, &kRoundingMode, &kOperandType, &kRayFlags},
    .capabilities = {RoundedDivideSqrtINTEL},
    .visit = visit,
    .visitModule = visitModule};

} // namespace spirv_legal
