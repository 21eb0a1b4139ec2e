#include "transforms/lowerings/atomics/loop_sites.h"

#include "module/operands.h"

namespace spirv_legal::atomics {

LoopSites::LoopSites(const Declarations &declared, const ModuleView &module, Builder &builder)
    : module_(module), builder_(builder),
      demotes_(declared.capabilities.contains(Capability::DemoteToHelperInvocation)) {
  const auto fragments = std::ranges::count_if(module.entryPoints(), [](Instruction entryPoint) {
    return op::EntryPoint{entryPoint}.executionModel() == ExecutionModel::Fragment;
  });
  isFragment_ = fragments > 0;
  if (isFragment_ && fragments < std::ssize(module.entryPoints()))
    obstacle_ = "a fragment shader's loop must test for helper invocations, which the module's "
                "other stages can't; keep one entry point";
  else if (isFragment_ && !demotes_)
    findHelperVariable();
  findSampledImages();
}

void LoopSites::findHelperVariable() {
  std::unordered_set<Id> variables;
  for (Instruction global : module_.globals())
    if (global.is(Op::Decorate) && op::Decorate{global}.decoration() == Decoration::BuiltIn &&
        global.as<BuiltIn>(op::Decorate::kParametersAt) == BuiltIn::HelperInvocation)
      variables.insert(op::Decorate{global}.target());
  std::unordered_set<Id> listed;
  for (Instruction entryPoint : module_.entryPoints()) {
    helperVariable_ = 0;
    for (Id id : op::EntryPoint{entryPoint}.interfaces())
      if (variables.contains(id))
        helperVariable_ = id;
    listed.insert(helperVariable_);
  }
  if (listed.size() > 1)
    obstacle_ = "its loop must test for helper invocations, and the entry points don't share a "
                "HelperInvocation variable; keep one entry point";
}

void LoopSites::findSampledImages() {
  std::vector<Offset> atomics;
  bool hasSampledImage = false;
  for (Instruction instruction : module_.from(module_.firstFunction())) {
    if (instruction.is(Op::Label)) {
      atomics.clear();
      hasSampledImage = false;
    }
    hasSampledImage |= instruction.is(Op::SampledImage);
    if (!hasSampledImage)
      continue;
    if (instruction.opClass() == OpClass::Atomic)
      atomics.push_back(module_.offsetOf(instruction));
    forEachUsedId(module_, instruction, [&](unsigned at) {
      const Instruction used = module_.definition(instruction[at]);
      while (used.is(Op::SampledImage) && !atomics.empty() &&
             atomics.back() > module_.offsetOf(used)) {
        withinSampling_.insert(atomics.back());
        atomics.pop_back();
      }
    });
  }
}

std::string_view LoopSites::obstacleAt(Instruction atomic) const {
  if (withinSampling_.contains(module_.offsetOf(atomic)))
    return "a loop would separate an OpSampledImage from its use; do the atomic in a statement of "
           "its "
           "own";
  return obstacle_;
}

Value LoopSites::isHelperInvocation() {
  if (!isFragment_)
    return {};
  const Id type = builder_.boolType(1);
  if (demotes_)
    return builder_.emit(Op::IsHelperInvocationEXT, type, {});
  if (!helperVariable_) {
    helperVariable_ = builder_.globalVariable(StorageClass::Input, type).id;
    builder_.decorate(helperVariable_,
                      {{toWord(Decoration::BuiltIn), toWord(BuiltIn::HelperInvocation)}});
  }
  return builder_.emit(Op::Load, type, {helperVariable_});
}

} // namespace spirv_legal::atomics
