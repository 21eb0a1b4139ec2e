#include "rules/allow_list.h"

#include "module/operands.h"

namespace spirv_legal {
namespace {

std::string_view subjectFor(const ModuleView &module, Instruction instruction) {
  if (instruction.isExtInst())
    return extendedSetOf(module, instruction) == InstructionSet::GLSLStd450
               ? "GLSL.std.450 instructions with "
               : "these extended instructions with ";
  switch (instruction.opClass()) {
  case OpClass::Arithmetic: return "these arithmetic instructions with ";
  case OpClass::Atomic: return "these atomic instructions with ";
  case OpClass::Derivative: return "derivatives of ";
  case OpClass::Group:
  case OpClass::NonUniform: return "group operations with ";
  case OpClass::Image: return "image instructions with ";
  default: return "these instructions with ";
  }
}

} // namespace

bool movesOrConverts(Instruction instruction) {
  switch (instruction.op()) {
  case Op::QuantizeToF16:
  case Op::ConvertFToBF16INTEL:
  case Op::ConvertBF16ToFINTEL:
  case Op::RoundFToTF32INTEL: return false;
  case Op::Phi:
  case Op::ReturnValue:
  case Op::Select:
  case Op::LifetimeStart:
  case Op::LifetimeStop:
  case Op::FunctionPointerCallINTEL:
  case Op::AsmINTEL:
  case Op::AsmCallINTEL:
  case Op::FPGARegALTERA: return true;
  default: break;
  }
  switch (instruction.opClass()) {
  case OpClass::Annotation:
  case OpClass::Composite:
  case OpClass::ConstantCreation:
  case OpClass::Conversion:
  case OpClass::Debug:
  case OpClass::Function:
  case OpClass::Memory:
  case OpClass::Miscellaneous:
  case OpClass::ModeSetting:
  case OpClass::Tensor:
  case OpClass::TypeDeclaration: return true;
  default: return false;
  }
}

bool isBeyondJudgement(const ModuleView &module, Instruction instruction) {
  if (!instruction.isExtInst())
    return !grammar::find(instruction.op());
  const InstructionSet set = extendedSetOf(module, instruction);
  return grammar::isAnnotationSet(set) || set == InstructionSet::Unknown;
}

void refuseUse(Context &context, Instruction use, const Rule &rule, std::string_view typeName) {
  context.require(use, {.rule = rule,
                        .subject = subjectFor(context.module, use),
                        .predicate = "are not allowed by any extension",
                        .subjectEnd = typeName});
}

Interest visitAgainst(const AllowList &list, Context &context, Instruction instruction) {
  const ModuleView &module = context.module;
  if (!(module.allTraits() & list.trait) || movesOrConverts(instruction))
    return Interest::None;
  if (isBeyondJudgement(module, instruction))
    return Interest::Again;
  const bool usesType = (module.traits(instruction.resultType()) & list.trait) ||
                        (mayInvolve(module, instruction, list.trait) &&
                         (operandTraits(module, instruction) & list.trait));
  if (usesType && !list.allow(context, instruction))
    refuseUse(context, instruction, list.rule, list.typeName);
  return Interest::Again;
}

} // namespace spirv_legal
