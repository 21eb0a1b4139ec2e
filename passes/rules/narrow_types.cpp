// 8-, 6- and 4-bit floats and 4-bit integers, whose extensions allow no arithmetic.
#include "module/float_formats.h"
#include "module/operands.h"
#include "rules/allow_list.h"

#include <array>
#include <unordered_set>

namespace spirv_legal {
namespace {

using enum Capability;

constexpr Rule kNarrowUse{"narrow-type-use",
                          "Floats of 8 bits or fewer and 4-bit integers may only be "
                          "moved, converted and multiplied as matrices"};
constexpr Rule kNarrowMatrix{"narrow-type-matrix",
                             "A cooperative matrix of 8- or 4-bit values needs a capability"};

constexpr Rule kNarrowStorage{"narrow-type-storage", "6- and 4-bit microscaling floats may be held "
                                                     "only by function and private variables"};

/// SPV_EXT_ocp_microscaling_types allows no product, unlike those of the other types.
bool multipliesMicroscaling(const ModuleView &module, Instruction product) {
  return std::ranges::any_of(
      std::array{product.result(), op::CooperativeMatrixMulAddKHR{product}.a(),
                 op::CooperativeMatrixMulAddKHR{product}.b(),
                 op::CooperativeMatrixMulAddKHR{product}.c()},
      [&](Id id) { return isMicroscaling(scalarOf(module, module.typeOf(id))); });
}

bool allowMatrixProduct(Context &context, Instruction use) {
  return use.is(Op::CooperativeMatrixMulAddKHR) && !multipliesMicroscaling(context.module, use);
}

bool allowFloat8(Context &context, Instruction use) {
  return allowMatrixProduct(context, use) ||
         (use.is(Op::FDot4MixAcc32VALVE) && !multipliesMicroscaling(context.module, use));
}

bool allowInt4(Context &context, Instruction use) {
  if (!allowMatrixProduct(context, use))
    context.require(
        use, {kNarrowUse, "computations with 4-bit integers", {ArbitraryPrecisionIntegersALTERA}});
  return true;
}

constexpr AllowList kAllowLists[] = {
    {trait::kFloat8, "8-bit floats", kNarrowUse, allowFloat8},
    {trait::kFloat4, "4-bit floats", kNarrowUse, allowMatrixProduct},
    {trait::kInt4, "4-bit integers", kNarrowUse, allowInt4}};

void visitMatrixType(Context &context, Instruction matrix) {
  const Instruction component =
      context.module.definition(op::TypeCooperativeMatrixKHR{matrix}.componentType());
  const FloatFormat *format = floatFormatOf(component);
  auto require = [&](std::string_view subject, Capability capability) {
    context.require(matrix, {kNarrowMatrix, subject, {capability}});
  };
  if (context.module.traits(op::TypeCooperativeMatrixKHR{matrix}.componentType()) & trait::kInt4)
    require("cooperative matrices of 4-bit integers", Int4CooperativeMatrixINTEL);
  else if (format && format->matrixCapability)
    require(format->width() == 8 ? "cooperative matrices of 8-bit floats"
                                 : "cooperative matrices of 4-bit floats",
            *format->matrixCapability);
}

/// These types, and those that hold one of them by value.
std::unordered_set<Id> typesHolding(const ModuleView &module,
                                    std::span<const Instruction> scalars) {
  std::unordered_set<Id> types;
  for (Instruction scalar : scalars)
    types.insert(scalar.result());
  for (Instruction type : module.globals())
    if (type.opClass() == OpClass::TypeDeclaration && !isPointer(type) &&
        !type.is(Op::TypeFunction))
      forEachUsedId(module, type, [&](unsigned at) {
        if (types.contains(type[at]))
          types.insert(type.result());
      });
  return types;
}

/// The scanner has no trait to spare for so rare a type.
void visitFloat6Uses(Context &context, std::span<const Instruction> scalars) {
  const ModuleView &module = context.module;
  const std::unordered_set<Id> types = typesHolding(module, scalars);
  for (Instruction instruction : module.from(module.firstFunction())) {
    if (movesOrConverts(instruction) || isBeyondJudgement(module, instruction))
      continue;
    bool usesType = types.contains(instruction.resultType());
    forEachUsedId(module, instruction, [&](unsigned at) {
      usesType |= types.contains(module.definition(instruction[at]).resultType());
    });
    if (usesType)
      refuseUse(context, instruction, kNarrowUse, "6-bit floats");
  }
}

void visitSubByteStorage(Context &context, std::span<const Instruction> scalars) {
  const std::unordered_set<Id> types = typesHolding(context.module, scalars);
  for (Instruction variable : context.module.globals())
    if (isVariable(variable) && op::Variable{variable}.storageClass() != StorageClass::Private &&
        types.contains(dataTypeOf(context.module, variable)))
      context.require(variable, {.rule = kNarrowStorage,
                                 .subject = "variables that hold 6- or 4-bit microscaling floats",
                                 .predicate = "must be in the Function or Private storage class"});
}

Interest visit(Context &context, Instruction instruction) {
  if (instruction.is(Op::TypeFloat)) {
    if (op::TypeFloat{instruction}.width() == 6)
      context.defer(visitFloat6Uses, instruction);
    if (op::TypeFloat{instruction}.width() < 8 && isMicroscaling(instruction))
      context.defer(visitSubByteStorage, instruction);
    return Interest::Again;
  }
  if (!(context.module.allTraits() & (trait::kFloat8 | trait::kFloat4 | trait::kInt4)))
    return Interest::None;
  if (instruction.is(Op::TypeCooperativeMatrixKHR)) {
    visitMatrixType(context, instruction);
    return Interest::Again;
  }
  Interest interest = Interest::None;
  for (const AllowList &list : kAllowLists)
    interest = std::max(interest, visitAgainst(list, context, instruction));
  return interest;
}

} // namespace

constinit const RuleFamily kNarrowTypeRules{.rules = {&kNarrowUse, &kNarrowMatrix, &kNarrowStorage},
                                            .capabilities = {Int4CooperativeMatrixINTEL,
                                                             Float8CooperativeMatrixEXT,
                                                             Float4E2M1CooperativeMatrixINTEL},
                                            .visit = visit};

} // namespace spirv_legal
