// 8- and 4-bit floats and 4-bit integers, whose extensions allow no arithmetic.
#include "rules/allow_list.h"

namespace spirv_legal {
namespace {

using enum Capability;

constexpr Rule kNarrowUse{"narrow-type-use", "8- and 4-bit floats and 4-bit integers may only be "
                                             "moved, converted and multiplied as matrices"};
constexpr Rule kNarrowMatrix{"narrow-type-matrix",
                             "A cooperative matrix of such a type needs a capability"};

bool allowMatrixProduct(Context & /*context*/, Instruction use) {
  return use.is(Op::CooperativeMatrixMulAddKHR);
}

bool allowFloat8(Context &context, Instruction use) {
  return allowMatrixProduct(context, use) || use.is(Op::FDot4MixAcc32VALVE);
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
  const Instruction component = context.module.definition(matrix[2]);
  const auto encoding = component.as<FPEncoding>(3);
  auto require = [&](std::string_view subject, Capability capability) {
    context.require(matrix, {kNarrowMatrix, subject, {capability}});
  };
  if (context.module.traits(matrix[2]) & trait::kInt4)
    require("cooperative matrices of 4-bit integers", Int4CooperativeMatrixINTEL);
  else if (encoding == FPEncoding::Float8E4M3EXT || encoding == FPEncoding::Float8E5M2EXT)
    require("cooperative matrices of 8-bit floats", Float8CooperativeMatrixEXT);
  else if (encoding == FPEncoding::Float4E2M1INTEL)
    require("cooperative matrices of 4-bit floats", Float4E2M1CooperativeMatrixINTEL);
}

Interest visit(Context &context, Instruction instruction) {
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

constinit const RuleFamily kNarrowTypeRules{.rules = {&kNarrowUse, &kNarrowMatrix},
                                            .capabilities = {Int4CooperativeMatrixINTEL,
                                                             Float8CooperativeMatrixEXT,
                                                             Float4E2M1CooperativeMatrixINTEL},
                                            .visit = visit};

} // namespace spirv_legal
