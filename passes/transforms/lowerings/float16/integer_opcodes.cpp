#include "transforms/lowerings/float16/integer_opcodes.h"

#include "rules/bfloat16.h"

namespace spirv_legal::float16 {
namespace {

constexpr std::pair<Op, Op> kGroupForms[] = {
    {Op::GroupIAdd, Op::GroupFAdd},
    {Op::GroupSMin, Op::GroupFMin},
    {Op::GroupSMax, Op::GroupFMax},
    {Op::GroupIMulKHR, Op::GroupFMulKHR},
    {Op::GroupNonUniformIAdd, Op::GroupNonUniformFAdd},
    {Op::GroupNonUniformIMul, Op::GroupNonUniformFMul},
    {Op::GroupNonUniformSMin, Op::GroupNonUniformFMin},
    {Op::GroupNonUniformSMax, Op::GroupNonUniformFMax},
    {Op::GroupIAddNonUniformAMD, Op::GroupFAddNonUniformAMD},
    {Op::GroupSMinNonUniformAMD, Op::GroupFMinNonUniformAMD},
    {Op::GroupSMaxNonUniformAMD, Op::GroupFMaxNonUniformAMD}};

constexpr std::pair<OpenCLStd, OpenCLStd> kOpenCLForms[] = {
    {OpenCLStd::SAbs, OpenCLStd::Fabs},
    {OpenCLStd::SMin, OpenCLStd::FminCommon},
    {OpenCLStd::SMax, OpenCLStd::FmaxCommon},
    {OpenCLStd::SClamp, OpenCLStd::Fclamp}};

bool isIntegerCall(InstructionSet set, Instruction call) {
  if (set == InstructionSet::OpenCLStd)
    return isIntegerFunction(call.as<OpenCLStd>(op::ExtInst::kInstructionAt));
  // These come in threes: float, unsigned, signed.
  if (set == InstructionSet::AMDTrinaryMinMax)
    return call[op::ExtInst::kInstructionAt] % 3 != 1;
  using enum GLSLStd450;
  constexpr GLSLStd450 kIntegerFunctions[] = {SAbs,   SSign,  UMin,     SMin,     UMax,    SMax,
                                              UClamp, SClamp, FindILsb, FindSMsb, FindUMsb};
  return set == InstructionSet::GLSLStd450 &&
         std::ranges::count(kIntegerFunctions, call.as<GLSLStd450>(op::ExtInst::kInstructionAt));
}

bool isIntegerArithmetic(Op op) {
  return op == Op::SNegate || op == Op::IAdd || op == Op::ISub || op == Op::IMul ||
         op == Op::UDiv || op == Op::SDiv || (Op::UMod <= op && op <= Op::SMod) ||
         (Op::IAddCarry <= op && op <= Op::SMulExtended) ||
         (Op::SDot <= op && op <= Op::SUDotAccSat);
}

bool isIntegerOrBooleanRelation(Op op) {
  return op == Op::Any || op == Op::All ||
         (Op::LogicalEqual <= op && op <= Op::SLessThanEqual && op != Op::Select);
}

} // namespace

bool isReductionOrScan(Op op) {
  const grammar::Entry *entry = grammar::find(op);
  return entry && std::ranges::count(entry->operands(), OperandKind::GroupOperation,
                                     &grammar::OperandSpec::kind);
}

bool takesOnlyIntegers(const ModuleView &module, Instruction instruction) {
  const Op op = instruction.op();
  if (instruction.isExtInst())
    return isIntegerCall(module.instructionSet(op::ExtInst{instruction}.set()), instruction);
  if (isReductionOrScan(op))
    return !std::ranges::count(kGroupForms, op, &std::pair<Op, Op>::second);
  return isIntegerArithmetic(op) || isIntegerOrBooleanRelation(op) || isIntegerConversion(op) ||
         instruction.opClass() == OpClass::Bit;
}

std::vector<Word> floatFormOf(const ModuleView &module, Instruction instruction) {
  std::vector<Word> words(instruction.words().begin(), instruction.words().end());
  auto hasResultType = [&](Id value) {
    return module.definition(value).resultType() == instruction.resultType();
  };
  for (auto [integer, real] : kGroupForms)
    if (instruction.is(integer) && hasResultType(op::GroupIAdd{instruction}.x())) {
      words[0] = firstWord(real, words.size());
      return words;
    }
  if (instruction.isExtInst() && instruction.size() > 5 &&
      module.instructionSet(op::ExtInst{instruction}.set()) == InstructionSet::OpenCLStd)
    for (auto [integer, real] : kOpenCLForms)
      if (instruction.as<OpenCLStd>(op::ExtInst::kInstructionAt) == integer &&
          std::ranges::all_of(instruction.wordsFrom(5), hasResultType)) {
        words[op::ExtInst::kInstructionAt] = toWord(real);
        return words;
      }
  return {};
}

} // namespace spirv_legal::float16
