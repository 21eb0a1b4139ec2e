// What declaring a type needs, by its width or its shape.
#include "rules/context.h"

namespace spirv_legal {
namespace {

using enum Capability;

constexpr Rule kTypeWidth{"type-width", "Integers and floats other than 32-bit need a capability"};
constexpr Rule kTypeShape{"type-shape", "Long vectors, vectors of pointers and pointers to "
                                        "functions need a capability"};
constexpr Rule kHalfValue{"half-value", "Float16Buffer allows pointers to half, not half values"};
constexpr Rule kMalformedConstant{"malformed-constant", "A 16-bit constant has high bits set"};

void visitInteger(Context &context, Instruction type) {
  switch (op::TypeInt{type}.width()) {
  case 0:
  case 32: return;
  case 4:
    return context.require(
        type, {kTypeWidth, "4-bit integers", {Int4TypeINTEL, ArbitraryPrecisionIntegersALTERA}});
  case 8:
    return context.require(type, {kTypeWidth,
                                  "8-bit integers",
                                  {Int8, StorageBuffer8BitAccess, StoragePushConstant8,
                                   WorkgroupMemoryExplicitLayout8BitAccessKHR}});
  case 16:
    return context.require(type,
                           {kTypeWidth,
                            "16-bit integers",
                            {Int16, StorageBuffer16BitAccess, StoragePushConstant16,
                             StorageInputOutput16, WorkgroupMemoryExplicitLayout16BitAccessKHR}});
  case 64: return context.require(type, {kTypeWidth, "64-bit integers", {Int64}});
  default:
    return context.require(
        type, {kTypeWidth, "integers of unusual width", {ArbitraryPrecisionIntegersALTERA}});
  }
}

void visitFloat(Context &context, Instruction type) {
  const op::TypeFloat scalar{type};
  if (scalar.width() == 64)
    context.require(type, {kTypeWidth, "64-bit floats", {Float64}});
  else if (scalar.width() == 16 && !scalar.hasFloatingPointEncoding())
    context.require(type,
                    {kTypeWidth,
                     "half types",
                     {Float16Buffer, Float16, StorageBuffer16BitAccess, StoragePushConstant16,
                      StorageInputOutput16, WorkgroupMemoryExplicitLayout16BitAccessKHR},
                     {"SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_half_float_fetch"}});
  else if (scalar.width() != 32 && !scalar.hasFloatingPointEncoding())
    context.require(type, {.rule = kTypeWidth,
                           .subject = "floats other than 16-, 32- and 64-bit",
                           .predicate = "must state an encoding"});
}

void visitVector(Context &context, Instruction type) {
  const Word lanes = op::TypeVector{type}.componentCount();
  if (lanes == 8 || lanes == 16)
    context.require(type, {kTypeShape, "vectors of 8 or 16 components", {Vector16, LongVectorEXT}});
  else if ((lanes < 2 || lanes > 4) && context.kind.kernel)
    context.require(type, {kTypeShape, "vectors of unusual size", {LongVectorEXT, VectorAnyINTEL}});
  else if (lanes < 2 || lanes > 4)
    context.require(type, {kTypeShape, "vectors of unusual size", {LongVectorEXT}});
  if (context.module.traits(op::TypeVector{type}.componentType()) & trait::kPointer)
    context.require(type, {kTypeShape, "vectors of pointers", {MaskedGatherScatterINTEL}});
}

void visitConstruct(Context &context, Instruction construct) {
  if (op::CompositeConstruct{construct}.constituents().size() == 1 &&
      lanesOf(context.module.definition(construct.resultType())) > 1)
    context.require(construct, {.rule = kTypeShape,
                                .subject = "vectors built from one constituent",
                                .capabilities = {LongVectorEXT},
                                .level = context.kind.shader ? Level::Error : Level::Warning});
}

/// llc 22 can put a whole f32 word into a bfloat16 constant.
void visitConstant(Context &context, Instruction constant) {
  const Instruction type = context.module.definition(constant.resultType());
  static_assert(op::Constant::kValueAt == op::SpecConstant::kValueAt);
  const Word bits = constant[op::Constant::kValueAt];
  const bool isNegative = isSignedInteger(type) && (bits & 0x8000);
  if (bits >> 16 != (isNegative ? 0xFFFFU : 0U))
    context.require(constant, {.rule = kMalformedConstant,
                               .subject = "16-bit constants with high bits set",
                               .predicate = "are malformed, and their intended value is unknown"});
}

Interest visit(Context &context, Instruction instruction) {
  switch (instruction.op()) {
  case Op::TypeInt: visitInteger(context, instruction); break;
  case Op::TypeFloat: visitFloat(context, instruction); break;
  case Op::TypeVector: visitVector(context, instruction); break;
  case Op::CompositeConstruct: visitConstruct(context, instruction); break;
  case Op::TypePointer:
    if (context.module.definition(op::TypePointer{instruction}.type()).is(Op::TypeFunction))
      context.require(instruction, {kTypeShape, "pointers to functions", {FunctionPointersINTEL}});
    break;
  default: return Interest::None;
  }
  return Interest::Again;
}

void visitModule(Context &context) {
  const ModuleView &module = context.module;
  const Traits sixteenBit = module.allTraits() & (trait::kBFloat16 | trait::kHalf | trait::kInt16);
  if (!sixteenBit)
    return;
  module.forEachIdWith(sixteenBit, [&](Id id) {
    const Instruction value = module.definition(id);
    if (value.is(Op::Constant) || value.is(Op::SpecConstant))
      visitConstant(context, value);
    if ((module.traits(id) & trait::kHalf) && !context.kind.shader && value.resultType())
      context.require(value, {.rule = kHalfValue,
                              .subject = "half values in a kernel",
                              .capabilities = {Float16},
                              .level = Level::Warning});
  });
}

} // namespace

constinit const RuleFamily kTypeRules{
    .rules = {&kTypeWidth, &kTypeShape, &kHalfValue, &kMalformedConstant},
    .capabilities = {Int4TypeINTEL, ArbitraryPrecisionIntegersALTERA, Int8, Int16, Int64, Float16,
                     Float16Buffer, Float64, Vector16, VectorAnyINTEL},
    .visit = visit,
    .visitModule = visitModule};

} // namespace spirv_legal
