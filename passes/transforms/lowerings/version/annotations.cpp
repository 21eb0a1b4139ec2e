// The later forms of interfaces, execution modes, decorations and notes.
#include "module/decorations.h"
#include "module/references.h"
#include "transforms/lowerings/version/parts.h"

namespace spirv_legal {
namespace {

void listOnlyInputsAndOutputs(Rewrite &rewrite, Instruction entryPoint) {
  const std::span<const Word> listed = entryPoint.wordsFrom(interfaceAt(entryPoint));
  std::vector<Word> operands(entryPoint.operands().data(), listed.data());
  std::ranges::copy_if(listed, std::back_inserter(operands), [&](Id id) {
    const Instruction variable = rewrite.module().definition(id);
    return isVariableIn(variable, StorageClass::Input) ||
           isVariableIn(variable, StorageClass::Output);
  });
  if (operands.size() != entryPoint.operands().size())
    replaceBy(rewrite.builder(), entryPoint, entryPoint.op(), operands);
}

/// Gives a mode or a decoration literals for its ids. False if one isn't a plain constant.
bool useLiterals(Rewrite &rewrite, Instruction instruction, Op op, Word enumerant) {
  static_assert(op::DecorateId::kParametersAt == op::ExecutionModeId::kParametersAt);
  std::vector<Word> operands{subjectOf(instruction), enumerant};
  for (Id id : op::DecorateId{instruction}.parameters()) {
    const auto value = constantValue(rewrite.module(), id);
    if (!value || *value > std::numeric_limits<Word>::max())
      return false;
    operands.push_back(static_cast<Word>(*value));
  }
  replaceBy(rewrite.builder(), instruction, op, operands);
  return true;
}

void lowerMode(Rewrite &rewrite, Instruction mode) {
  switch (op::ExecutionModeId{mode}.mode()) {
  case ExecutionMode::LocalSizeHintId:
    if (!useLiterals(rewrite, mode, Op::ExecutionMode, toWord(ExecutionMode::LocalSizeHint)))
      rewrite.builder().remove(mode);
    return;
  case ExecutionMode::SubgroupsPerWorkgroupId:
    useLiterals(rewrite, mode, Op::ExecutionMode, toWord(ExecutionMode::SubgroupsPerWorkgroup));
    return;
  default: return;
  }
}

/// Each of these only promises something, so it may go if the older version can't say it.
void lowerDecoration(Rewrite &rewrite, Instruction decoration, Version to) {
  auto becomes = [&](Decoration literal) {
    return useLiterals(rewrite, decoration, Op::Decorate, toWord(literal));
  };
  bool isDropped = false;
  switch (op::Decorate{decoration}.decoration()) {
  case Decoration::AlignmentId:
    isDropped = to < Version{2} && !becomes(Decoration::Alignment);
    break;
  case Decoration::MaxByteOffsetId:
    isDropped = to < Version{1} || (to < Version{2} && !becomes(Decoration::MaxByteOffset));
    break;
  case Decoration::MaxByteOffset: isDropped = to < Version{1}; break;
  case Decoration::UniformId:
    isDropped = to < Version{4} || !rewrite.environment().kind().shader;
    break;
  case Decoration::Uniform: isDropped = !rewrite.environment().kind().shader; break;
  default: break;
  }
  if (isDropped)
    rewrite.builder().remove(decoration);
}

void dropNonWritableOfLocals(Rewrite &rewrite) {
  for (const Decorated &decorated : findDecorated(rewrite.module(), Decoration::NonWritable)) {
    const Instruction variable = rewrite.module().definition(decorated.target);
    if (decorated.decoration.is(Op::Decorate) &&
        subjectOf(decorated.decoration) == decorated.target &&
        (isVariableIn(variable, StorageClass::Function) ||
         isVariableIn(variable, StorageClass::Private)))
      rewrite.builder().remove(decorated.decoration);
  }
}

} // namespace

void lowerAnnotations(Rewrite &rewrite, Version to) {
  // LocalSizeId comes with 1.6 in Vulkan. A device that says what it has is asked by its own rule.
  const Target &target = rewrite.environment().target();
  const bool losesLocalSizeId =
      to < Version{2} || (isVulkan(target) && rewrite.module().version() >= Version{6} &&
                          std::ranges::none_of(target.profiles, &Profile::isDevice));
  std::vector<Instruction> localSizes;
  for (Instruction global : rewrite.module().globals()) {
    if (global.is(Op::Decorate) || global.is(Op::DecorateId))
      lowerDecoration(rewrite, global, to);
    else if (to < Version{4} &&
             (global.is(Op::EntryPoint) || global.is(Op::ConditionalEntryPointINTEL)))
      listOnlyInputsAndOutputs(rewrite, global);
    else if (losesLocalSizeId && global.is(Op::ExecutionModeId) &&
             op::ExecutionModeId{global}.mode() == ExecutionMode::LocalSizeId)
      localSizes.push_back(global);
    else if (to < Version{2} && global.is(Op::ExecutionModeId))
      lowerMode(rewrite, global);
    else if (to < Version{1} && global.is(Op::ModuleProcessed))
      rewrite.builder().remove(global);
  }
  lowerLocalSizes(rewrite, localSizes);
  if (to < Version{4})
    dropNonWritableOfLocals(rewrite);
}

} // namespace spirv_legal
