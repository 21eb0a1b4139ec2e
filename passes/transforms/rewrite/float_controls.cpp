#include "transforms/rewrite/float_controls.h"

#include "module/decorations.h"
#include "module/types.h"

namespace spirv_legal {
namespace {

bool isFloatControl(Decoration decoration) {
  return decoration == Decoration::FPRoundingMode || decoration == Decoration::FPFastMathMode ||
         decoration == Decoration::NoContraction ||
         decoration == Decoration::FPMaxErrorDecorationINTEL;
}

bool isRounding(Instruction decoration) {
  return op::Decorate{decoration}.decoration() == Decoration::FPRoundingMode;
}

bool allowsSkippedRounding(Word flags) {
  return (flags & (toWord(FPFastMathMode::Fast) | toWord(FPFastMathMode::AllowContract) |
                   toWord(FPFastMathMode::AllowReassoc))) != 0;
}

} // namespace

FloatControls::FloatControls(const ModuleView &module, Builder &builder)
    : module_(module), builder_(builder) {
  bool hasGroups = false;
  bool hasDefaults = false;
  for (Instruction global : module.globals()) {
    if (global.is(Op::Decorate) && isFloatControl(op::Decorate{global}.decoration()))
      byTarget_[op::Decorate{global}.target()].push_back(global);
    else if (global.is(Op::ExecutionModeId) &&
             op::ExecutionModeId{global}.mode() == ExecutionMode::FPFastMathDefault)
      hasLooseFloatDefault_ |=
          op::TypeFloat{module.definition(global[op::ExecutionModeId::kModeAt + 1])}.width() ==
              32 &&
          constantValue(module, global[op::ExecutionModeId::kModeAt + 2]) != 0;
    hasFastMath_ |=
        global.is(Op::Decorate) && op::Decorate{global}.decoration() == Decoration::FPFastMathMode;
    hasDefaults |= global.is(Op::ExecutionModeId);
    hasGroups |= global.is(Op::GroupDecorate);
  }
  // A group may give an operation stricter flags than the default.
  if (hasDefaults && !hasGroups)
    findLooseTypes();
  if (hasGroups)
    for (const Decorated &rounded : findDecorated(module, Decoration::FPRoundingMode))
      if (op::Decorate{rounded.decoration}.target() != rounded.target)
        roundedByGroup_.insert(rounded.target);
}

void FloatControls::findLooseTypes() {
  std::unordered_set<Id> entryPoints;
  for (Instruction entryPoint : module_.entryPoints())
    entryPoints.insert(op::EntryPoint{entryPoint}.entryPoint());
  std::map<Id, std::unordered_set<Id>> looseIn;
  for (Instruction global : module_.globals())
    if (global.is(Op::ExecutionModeId) &&
        op::ExecutionModeId{global}.mode() == ExecutionMode::FPFastMathDefault &&
        module_.definition(global[op::ExecutionModeId::kModeAt + 2]).is(Op::Constant) &&
        allowsSkippedRounding(
            module_.definition(global[op::ExecutionModeId::kModeAt + 2])[op::Constant::kValueAt]))
      looseIn[global[op::ExecutionModeId::kModeAt + 1]].insert(
          op::ExecutionModeId{global}.entryPoint());
  for (const auto &[type, where] : looseIn)
    if (where == entryPoints)
      looseTypes_.insert(type);
}

bool FloatControls::maySkipRounding(Instruction operation) const {
  std::optional<bool> decorated;
  if (auto found = byTarget_.find(operation.result()); found != byTarget_.end())
    for (Instruction decoration : found->second) {
      const Decoration kind = op::Decorate{decoration}.decoration();
      if (kind != Decoration::FPFastMathMode)
        return false;
      decorated = allowsSkippedRounding(decoration[op::Decorate::kDecorationAt + 1]);
    }
  return decorated.value_or(
      looseTypes_.contains(scalarOf(module_, module_.definition(operation.resultType())).result()));
}

std::optional<Rounding> FloatControls::roundingOf(Id result) const {
  if (roundedByGroup_.contains(result))
    return std::nullopt;
  auto found = byTarget_.find(result);
  if (found != byTarget_.end())
    for (Instruction decoration : found->second)
      if (isRounding(decoration))
        switch (decoration.as<FPRoundingMode>(op::Decorate::kDecorationAt + 1)) {
        case FPRoundingMode::RTZ: return Rounding::TowardZero;
        case FPRoundingMode::RTP: return Rounding::Up;
        case FPRoundingMode::RTN: return Rounding::Down;
        default: break;
        }
  return Rounding::NearestEven;
}

bool FloatControls::hasRounding(Id result) const {
  auto found = byTarget_.find(result);
  return roundedByGroup_.contains(result) ||
         (found != byTarget_.end() && std::ranges::any_of(found->second, isRounding));
}

void FloatControls::move(Id result, Id operation) {
  bool overridesDefault = false;
  if (auto node = byTarget_.extract(result)) {
    for (Instruction decoration : node.mapped()) {
      overridesDefault |= op::Decorate{decoration}.decoration() == Decoration::FPFastMathMode ||
                          op::Decorate{decoration}.decoration() == Decoration::NoContraction;
      if (operation == result)
        continue;
      builder_.remove(decoration);
      // Nearest-even is the default, and many drivers refuse it spelled out.
      const bool isDefault =
          isRounding(decoration) &&
          decoration.as<FPRoundingMode>(op::Decorate::kDecorationAt + 1) == FPRoundingMode::RTE;
      if (operation && !isDefault)
        builder_.decorate(operation, decoration.wordsFrom(op::Decorate::kDecorationAt));
    }
  }
  if (operation && hasLooseFloatDefault_ && !overridesDefault)
    builder_.decorate(operation, {{toWord(Decoration::FPFastMathMode), 0}});
}

void FloatControls::dropRounding(Id result) {
  auto found = byTarget_.find(result);
  if (found == byTarget_.end())
    return;
  for (Instruction decoration : found->second)
    if (isRounding(decoration))
      builder_.remove(decoration);
  std::erase_if(found->second, isRounding);
}

void FloatControls::dropRemaining(Traits type) {
  for (const auto &[target, decorations] : byTarget_)
    if ((module_.traits(target) & type) && module_.definition(target).resultType())
      for (Instruction decoration : decorations)
        builder_.remove(decoration);
  byTarget_.clear();
}

} // namespace spirv_legal
