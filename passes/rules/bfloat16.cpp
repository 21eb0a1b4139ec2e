// SPV_KHR_bfloat16 allows moving and converting. Every other use needs another extension, or has
// none.
#include "rules/bfloat16.h"

#include "module/decorations.h"
#include "module/operands.h"
#include "rules/allow_list.h"

namespace spirv_legal {
namespace {

using enum Capability;

constexpr Rule kBFloat16Type{"bfloat16-type", "The bfloat16 type needs SPV_KHR_bfloat16"};
constexpr Rule kArithmetic{"bfloat16-arithmetic", "Arithmetic, comparisons and OpenCL.std on "
                                                  "bfloat16 need BFloat16ArithmeticINTEL"};
constexpr Rule kDot{"bfloat16-dot", "OpDot on bfloat16 needs BFloat16DotProductKHR"};
constexpr Rule kMatrix{"bfloat16-matrix", "A cooperative matrix of bfloat16 needs a capability"};
constexpr Rule kAtomic{"bfloat16-atomic", "Atomics on bfloat16 need SPV_INTEL_16bit_atomics"};
constexpr Rule kUnclear{"bfloat16-unclear", "The specifications leave this use of bfloat16 open"};
constexpr Rule kIllegal{"bfloat16-illegal", "No extension allows this use of bfloat16"};

constexpr std::string_view kOpenCLSubject = "OpenCL Extended instructions with bfloat16";
constexpr std::string_view kNoExtensionAllows = "are not allowed by any extension";

bool isFloatArithmetic(Op op) {
  return op == Op::FNegate || op == Op::FAdd || op == Op::FSub || op == Op::FMul ||
         op == Op::FDiv || op == Op::FRem || op == Op::FMod || op == Op::VectorTimesScalar;
}

bool isFloatRelation(Op op) {
  return (Op::IsNan <= op && op <= Op::Unordered) ||
         (Op::FOrdEqual <= op && op <= Op::FUnordGreaterThanEqual);
}

bool isBFloat16(const ModuleView &module, Id id) { return module.traits(id) & trait::kBFloat16; }

bool involvesBFloat16(const ModuleView &module, Instruction instruction) {
  return isBFloat16(module, instruction.resultType()) ||
         (operandTraits(module, instruction) & trait::kBFloat16);
}

void requireUnclearArithmetic(Context &context, Instruction use, std::string_view subject) {
  context.require(use, {.rule = kUnclear,
                        .subject = subject,
                        .capabilities = {BFloat16ArithmeticINTEL},
                        .level = Level::Warning});
}

bool allowAtomic(Context &context, Instruction atomic) {
  const ModuleView &module = context.module;
  const Instruction type = atomic.is(Op::AtomicStore)
                               ? module.typeOf(op::AtomicStore{atomic}.value())
                               : module.definition(atomic.resultType());
  if (!type.is(Op::TypeFloat))
    return false;
  auto require = [&](std::string_view subject, Capability capability, std::string_view extension) {
    context.require(atomic, {kAtomic, subject, {capability}});
    if (!extension.empty())
      context.require(atomic, {.rule = kAtomic, .subject = subject, .extensions = {extension}});
    return true;
  };
  switch (atomic.op()) {
  case Op::AtomicLoad:
  case Op::AtomicStore:
  case Op::AtomicExchange:
    return require("atomic loads, stores and exchanges of bfloat16", AtomicBFloat16LoadStoreINTEL,
                   {});
  case Op::AtomicFAddEXT:
    return require("atomic additions of bfloat16", AtomicBFloat16AddINTEL,
                   "SPV_EXT_shader_atomic_float_add");
  case Op::AtomicFMinEXT:
  case Op::AtomicFMaxEXT:
    return require("atomic minimums and maximums of bfloat16", AtomicBFloat16MinMaxINTEL,
                   "SPV_EXT_shader_atomic_float_min_max");
  default: return false;
  }
}

bool allow(Context &context, Instruction use) {
  if (isFloatArithmetic(use.op()) || isFloatRelation(use.op())) {
    context.require(use,
                    {kArithmetic,
                     isFloatRelation(use.op()) ? "relational instructions with bfloat16 arguments"
                                               : "arithmetic instructions with bfloat16 arguments",
                     {BFloat16ArithmeticINTEL}});
    return true;
  }
  if (use.opClass() == OpClass::Atomic)
    return allowAtomic(context, use);
  switch (use.op()) {
  case Op::Dot:
    context.require(use, {kDot, "dot products of bfloat16", {BFloat16DotProductKHR}});
    return true;
  case Op::FDot2MixAcc32VALVE:
  case Op::FDot2MixAcc16VALVE:
    context.require(use, {kDot, "mixed dot products of bfloat16", {DotProductBFloat16AccVALVE}});
    return true;
  case Op::FSigmoidINTEL:
    context.require(use,
                    {.rule = kUnclear,
                     .subject = "sigmoids of bfloat16",
                     .level = Level::Warning,
                     .predicate = "are outside SPV_INTEL_sigmoid, though some readers take them"});
    return true;
  case Op::CooperativeMatrixMulAddKHR:
  case Op::BFloat16MulAddQCOM: return true;
  default: return false;
  }
}

constexpr AllowList kAllowList{trait::kBFloat16, "bfloat16", kIllegal, allow};

bool isBetween(OpenCLStd instruction, OpenCLStd first, OpenCLStd last) {
  return first <= instruction && instruction <= last;
}

void visitOpenCL(Context &context, Instruction call) {
  const ModuleView &module = context.module;
  const auto which = call.as<OpenCLStd>(op::ExtInst::kInstructionAt);
  bool hasValue = false;
  bool hasPointee = false;
  forEachUsedId(module, call, [&](unsigned at) {
    hasValue = hasValue || isBFloat16(module, call[at]);
    hasPointee = hasPointee || isBFloat16(module, pointeeOf(module.typeOf(call[at])));
  });
  auto forbid = [&](std::string_view subject, std::string_view predicate) {
    context.require(call, {.rule = kIllegal, .subject = subject, .predicate = predicate});
  };

  // printf takes only the address.
  if (!hasValue && (!hasPointee || which == OpenCLStd::Printf))
    return;
  if (hasPointee && isBetween(which, OpenCLStd::VloadHalf, OpenCLStd::VstoreaHalfnR))
    return forbid("vload_half and vstore_half through a pointer to bfloat16",
                  "are not allowed: they are defined on IEEE half");
  if (!hasValue &&
      (which == OpenCLStd::Fract || which == OpenCLStd::Modf || which == OpenCLStd::Sincos))
    return forbid("fract, modf and sincos of another type through a pointer to bfloat16",
                  "are not allowed: the pointee must be the result type");
  if (isIntegerFunction(which))
    return forbid("OpenCL.std's integer functions of bfloat16", kNoExtensionAllows);
  if (which == OpenCLStd::Prefetch)
    return requireUnclearArithmetic(context, call, "prefetches of bfloat16");

  context.require(call, {kArithmetic, kOpenCLSubject, {BFloat16ArithmeticINTEL}});
  if (isBetween(which, OpenCLStd::HalfCos, OpenCLStd::NativeTan))
    context.require(call,
                    {.rule = kUnclear,
                     .subject = "half_ and native_ functions of bfloat16",
                     .level = Level::Warning,
                     .predicate = "may be refused: OpenCL.std defines them for 32-bit floats"});
}

void visitSpecConstantOp(Context &context, Instruction constant) {
  const auto embedded = constant.as<Op>(op::SpecConstantOp::kOpcodeAt);
  if ((isFloatArithmetic(embedded) || isFloatRelation(embedded)) &&
      (isBFloat16(context.module, constant.resultType()) ||
       isBFloat16(context.module, constant[op::SpecConstantOp::kOpcodeAt + 1])))
    requireUnclearArithmetic(context, constant, "specialization constants computed in bfloat16");
}

Interest visit(Context &context, Instruction instruction) {
  const ModuleView &module = context.module;
  if (!(module.allTraits() & trait::kBFloat16))
    return Interest::None;
  if (instruction.isExtInst() &&
      module.instructionSet(op::ExtInst{instruction}.set()) == InstructionSet::OpenCLStd) {
    visitOpenCL(context, instruction);
    return Interest::Again;
  }
  if (isIntegerConversion(instruction.op())) {
    if (isBFloat16(module, instruction.resultType()) ||
        isBFloat16(module, op::UConvert{instruction}.unsignedValue()))
      context.require(instruction, {.rule = kIllegal,
                                    .subject = "integer conversions of bfloat16",
                                    .predicate = kNoExtensionAllows});
    return Interest::Again;
  }
  switch (instruction.op()) {
  case Op::TypeFloat:
    if (isBFloat16(module, instruction.result())) {
      context.require(instruction, {kBFloat16Type, "uses of the bfloat16 type", {BFloat16TypeKHR}});
      // Capabilities of other extensions imply the type's, but not its extension.
      context.require(instruction,
                      {kBFloat16Type, "uses of the bfloat16 type", {}, {"SPV_KHR_bfloat16"}});
    }
    break;
  case Op::TypeCooperativeMatrixKHR:
    if (isBFloat16(module, instruction.result()))
      context.require(
          instruction,
          {kMatrix, "cooperative matrices of bfloat16", {BFloat16CooperativeMatrixKHR}});
    break;
  case Op::Variable:
    if ((op::Variable{instruction}.storageClass() == StorageClass::Input ||
         op::Variable{instruction}.storageClass() == StorageClass::Output) &&
        context.kind.shader && isBFloat16(module, dataTypeOf(module, instruction)))
      context.require(instruction, {.rule = kIllegal,
                                    .subject = "inputs and outputs that hold bfloat16",
                                    .level = Level::Vulkan,
                                    .predicate = "are not allowed in Vulkan"});
    break;
  case Op::SpecConstantOp: visitSpecConstantOp(context, instruction); break;
  case Op::MaskedGatherINTEL:
  case Op::MaskedScatterINTEL:
    if (operandTraits(module, instruction) & trait::kBFloat16)
      requireUnclearArithmetic(context, instruction, "masked gathers and scatters of bfloat16");
    break;
  default: return visitAgainst(kAllowList, context, instruction);
  }
  return Interest::Again;
}

// SPV_INTEL_rounded_divide_sqrt is for IEEE types only, so division is no exception.
void visitRoundingModes(Context &context) {
  const ModuleView &module = context.module;
  if (!(module.allTraits() & trait::kBFloat16))
    return;
  std::set<Offset> uses;
  for (const Decorated &decorated : findDecorated(module, Decoration::FPRoundingMode)) {
    const Instruction rounded = module.definition(decorated.target);
    if (rounded && !isFloatConversion(rounded.op()))
      uses.insert(module.offsetOf(rounded));
  }
  for (Offset use : uses)
    if (involvesBFloat16(module, module.at(use)))
      context.require(module.at(use), {.rule = kIllegal,
                                       .subject = "rounding modes on bfloat16 operations",
                                       .predicate = "are allowed only on conversions"});
}

} // namespace

bool isFloatConversion(Op op) {
  return (Op::ConvertFToU <= op && op <= Op::ConvertUToF) || op == Op::FConvert;
}

bool isIntegerConversion(Op op) {
  return op == Op::UConvert || op == Op::SConvert ||
         (Op::ConvertPtrToU <= op && op <= Op::ConvertUToPtr);
}

bool isIntegerFunction(OpenCLStd function) {
  return isBetween(function, OpenCLStd::SAbs, OpenCLStd::UMul24) ||
         isBetween(function, OpenCLStd::UAbs, OpenCLStd::UMadHi);
}

std::span<const Rule *const> bfloat16Rules() { return kBFloat16Rules.rules; }

bool judgesBFloat16Type(const Rule &rule) { return &rule == &kBFloat16Type; }

bool judgesBFloat16Use(const Rule &rule) {
  return &rule != &kBFloat16Type && std::ranges::count(kBFloat16Rules.rules, &rule);
}

constinit const RuleFamily kBFloat16Rules{
    .rules = {&kBFloat16Type, &kArithmetic, &kDot, &kMatrix, &kAtomic, &kUnclear, &kIllegal},
    .capabilities = {BFloat16ArithmeticINTEL, BFloat16DotProductKHR, BFloat16CooperativeMatrixKHR,
                     AtomicBFloat16LoadStoreINTEL, AtomicBFloat16AddINTEL,
                     AtomicBFloat16MinMaxINTEL},
    .visit = visit,
    .visitModule = visitRoundingModes};

} // namespace spirv_legal
