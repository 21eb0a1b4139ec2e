// What an atomic needs for the type that it works on. bfloat16.cpp has that type's.
#include "rules/context.h"

namespace spirv_legal {
namespace {

using enum Capability;

constexpr Rule kAtomicType{"atomic-type", "An atomic needs the capability for its type and width"};
constexpr Rule kAtomic16{"atomic-int16", "A kernel's 16-bit integer atomics need "
                                         "SPV_INTEL_16bit_atomics"};

bool isFloatAtomic(Op op) {
  return op == Op::AtomicFAddEXT || op == Op::AtomicFMinEXT || op == Op::AtomicFMaxEXT;
}

void visitInteger(Context &context, Instruction atomic, Word width) {
  if (width == 64)
    context.require(atomic, {kAtomicType, "atomics on 64-bit integers", {Int64Atomics}});
  if (width != 16)
    return;
  const bool onlyExchanges =
      Op::AtomicLoad <= atomic.op() && atomic.op() <= Op::AtomicCompareExchangeWeak;
  context.require(atomic, {.rule = kAtomic16,
                           .subject = "atomics on 16-bit integers",
                           .capabilities = {onlyExchanges ? AtomicInt16CompareExchangeINTEL
                                                          : Int16AtomicsINTEL},
                           .level = context.kind.kernel ? Level::Warning : Level::Keep});
}

void visitFloat(Context &context, Instruction atomic, Word width) {
  const bool adds = atomic.is(Op::AtomicFAddEXT);
  auto require = [&](std::string_view type, Capability add, Capability minMax) {
    context.require(atomic,
                    {.rule = kAtomicType,
                     .subject = adds ? "atomic additions of " : "atomic minimums and maximums of ",
                     .capabilities = {adds ? add : minMax},
                     .subjectEnd = type});
  };
  if (width == 16)
    require("half", AtomicFloat16AddEXT, AtomicFloat16MinMaxEXT);
  else if (width == 64)
    require("64-bit floats", AtomicFloat64AddEXT, AtomicFloat64MinMaxEXT);
  else
    require("32-bit floats", AtomicFloat32AddEXT, AtomicFloat32MinMaxEXT);
  // SPV_EXT_shader_atomic_float16_add builds on it, though spirv-val doesn't ask.
  if (width == 16 && adds)
    context.require(atomic, {.rule = kAtomicType,
                             .subject = "atomic additions of half",
                             .extensions = {"SPV_EXT_shader_atomic_float_add"},
                             .level = Level::Warning});
}

Interest visit(Context &context, Instruction atomic) {
  if (atomic.is(Op::ImageTexelPointer)) {
    const Id texel = pointeeOf(context.module.definition(atomic.resultType()));
    if (context.module.definition(texel).is(Op::TypeVector) &&
        (context.module.traits(texel) & trait::kHalf))
      context.require(atomic,
                      {kAtomicType, "texel pointers to vectors of half", {AtomicFloat16VectorNV}});
    return Interest::Again;
  }
  if (atomic.opClass() != OpClass::Atomic)
    return Interest::None;
  const ModuleView &module = context.module;
  const Instruction type = atomic.is(Op::AtomicStore)
                               ? module.typeOf(op::AtomicStore{atomic}.value())
                               : module.definition(atomic.resultType());
  const Traits traits = module.traits(type.result());
  if (traits & trait::kBFloat16)
    return Interest::Again;

  if (type.is(Op::TypeVector) && (traits & trait::kHalf) &&
      (isFloatAtomic(atomic.op()) || atomic.is(Op::AtomicExchange)))
    context.require(atomic, {kAtomicType, "atomics on vectors of half", {AtomicFloat16VectorNV}});
  else if (isFloatAtomic(atomic.op()))
    visitFloat(context, atomic, bitWidthOf(scalarOf(module, type)));
  else if (type.is(Op::TypeInt))
    visitInteger(context, atomic, bitWidthOf(type));
  else if (bitWidthOf(type) == 64 && type.is(Op::TypeFloat))
    context.keep(atomic, {Int64Atomics});
  return Interest::Again;
}

} // namespace

constinit const RuleFamily kAtomicRules{
    .rules = {&kAtomicType, &kAtomic16},
    .capabilities = {Int64Atomics, AtomicInt16CompareExchangeINTEL, Int16AtomicsINTEL},
    .visit = visit,
    .refines = isFloatAtomic};

} // namespace spirv_legal
