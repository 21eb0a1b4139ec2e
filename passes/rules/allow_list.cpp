#include "rules/allow_list.h"

#include "module/operands.h"

namespace spirv_legal {
namespace {

std::string_view subjectFor(const Module &module, Instruction instruction) {
  if (instruction.isExtInst())
    return module.instructionSet(instruction[3]) == InstructionSet::GLSLStd450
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

Interest visitAgainst(const AllowList &list, Context &context, Instruction instruction) {
  const Module &module = context.module;
  if (!(module.allTraits() & list.trait) || movesOrConverts(instruction) ||
      !grammar::find(instruction.op()))
    return Interest::None;
  if (instruction.isExtInst()) {
    const InstructionSet set = module.instructionSet(instruction[3]);
    if (grammar::isAnnotationSet(set) || set == InstructionSet::Unknown)
      return Interest::Again;
  }
  const bool usesType = (module.traits(instruction.resultType()) & list.trait) ||
                        (mayInvolve(module, instruction, list.trait) &&
                         (operandTraits(module, instruction) & list.trait));
  if (usesType && !list.allow(context, instruction))
    context.require(instruction, {.rule = list.rule,
                                  .subject = subjectFor(module, instruction),
                                  .predicate = "are not allowed by any extension",
                                  .subjectEnd = list.typeName});
  return Interest::Again;
}

} // namespace spirv_legal
