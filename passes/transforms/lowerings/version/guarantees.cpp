// What a later version promises of instructions that the older one has too.
#include "module/decorations.h"
#include "module/reference_graph.h"
#include "module/references.h"
#include "resolve/met.h"
#include "support/text.h"
#include "transforms/lowerings/version/parts.h"

namespace spirv_legal {
namespace {

/// The instructions in functions that use a variable with this built-in.
std::vector<Instruction> usesOf(const ModuleView &module, BuiltIn builtIn) {
  std::unordered_set<Id> variables;
  for (const Decorated &decorated : findDecorated(module, Decoration::BuiltIn))
    if (decorated.value == toWord(builtIn))
      variables.insert(decorated.target);
  std::vector<Instruction> uses;
  if (variables.empty())
    return uses;
  for (Instruction instruction : module.from(module.firstFunction())) {
    bool isUse = false;
    forEachUsedId(module, instruction,
                  [&](unsigned at) { isUse |= variables.contains(instruction[at]); });
    if (isUse && !isNonSemantic(module, instruction))
      uses.push_back(instruction);
  }
  return uses;
}

std::vector<Instruction> instructionsWith(const ModuleView &module, Op op) {
  std::vector<Instruction> found;
  for (Instruction instruction : module.from(module.firstFunction()))
    if (instruction.is(op))
      found.push_back(instruction);
  return found;
}

bool hasWorkgroups(ExecutionModel model) {
  using enum ExecutionModel;
  return model == GLCompute || model == TaskNV || model == MeshNV || model == TaskEXT ||
         model == MeshEXT;
}

bool alwaysHadBarriers(ExecutionModel model) {
  return hasWorkgroups(model) || model == ExecutionModel::Kernel ||
         model == ExecutionModel::TessellationControl;
}

/// Refuses the instructions that an entry point of such a stage reaches.
void refuseInStages(Rewrite &rewrite, std::span<const Instruction> instructions,
                    const std::function<bool(ExecutionModel)> &isRefused, std::string_view reason) {
  const ModuleView &module = rewrite.module();
  std::vector<ReferenceGraph::RootIndex> roots;
  for (ReferenceGraph::RootIndex root = 0; root < module.entryPoints().size(); ++root)
    if (isRefused(op::EntryPoint{module.entryPoints()[root]}.executionModel()))
      roots.push_back(root);
  if (roots.empty() || instructions.empty())
    return;
  const ReferenceGraph &graph = module.references();
  const std::vector<bool> reached = graph.reachedFrom(roots);
  for (Instruction instruction : instructions) {
    const auto piece = std::ranges::upper_bound(graph.pieces(), module.offsetOf(instruction), {},
                                                &ReferenceGraph::Piece::end);
    if (reached[piece->owner])
      rewrite.refuse(instruction, reason);
  }
}

/// Before 1.6 the built-in is undefined after a demotion, and an instruction tells instead.
void askWhetherHelper(Rewrite &rewrite) {
  if (instructionsWith(rewrite.module(), Op::DemoteToHelperInvocation).empty())
    return;
  for (Instruction use : usesOf(rewrite.module(), BuiltIn::HelperInvocation))
    if (use.is(Op::Load))
      replaceBy(rewrite.builder(), use, Op::IsHelperInvocationEXT,
                std::array{use.resultType(), use.result()});
    else
      rewrite.refuse(use, "before SPIR-V 1.6, HelperInvocation doesn't follow a demotion, and only "
                          "a direct load of it can be replaced");
}

/// Refuses the uses of a declared extension that is written against a later version.
void refuseLaterExtensions(Rewrite &rewrite, Version to) {
  const Subject &subject = rewrite.subject();
  const CapabilitySet capabilities = grammar::withImplied(subject.declared.capabilities);
  for (const Requirement &requirement : subject.analysis.requirements) {
    std::string reason;
    auto stillHolds = [&](std::string_view extension) {
      if (!subject.declared.extensions.contains(extension))
        return false;
      const grammar::ExtensionInfo *info = grammar::findExtension(extension);
      const Version least =
          info ? std::max(info->leastVersion(), info->statedVersion()) : Version{};
      if (least <= to || least > subject.module.version())
        return true;
      reason = concat(extension, " needs SPIR-V ", least.str(),
                      ", and the target supports at most ", to.str());
      return false;
    };
    auto isKept = [&](const auto &feature) {
      if constexpr (std::is_convertible_v<decltype(feature), std::string_view>) {
        return stillHolds(feature);
      } else {
        const grammar::Entry *entry = grammar::find(feature);
        return capabilities.contains(feature) &&
               (!entry || entry->isCoreIn(to) ||
                std::ranges::any_of(entry->extensions(), stillHolds));
      }
    };
    if (requirement.level != Level::Keep && !isMet(requirement, to, isKept) && !reason.empty())
      for (Offset use : requirement.uses)
        rewrite.refuse(subject.module.at(use), reason);
  }
}

} // namespace

void keepGuarantees(Rewrite &rewrite, Version to) {
  const ModuleView &module = rewrite.module();
  refuseLaterExtensions(rewrite, to);
  if (!rewrite.environment().kind().shader)
    return;
  if (module.version() >= Version{6} && to < Version{6}) {
    askWhetherHelper(rewrite);
    refuseInStages(
        rewrite, usesOf(module, BuiltIn::SubgroupSize), hasWorkgroups,
        "SPIR-V 1.6 promises full sub-groups where SubgroupSize divides the work-group's "
        "width, and an older module can't ask for that");
  }
  if (to < Version{3})
    refuseInStages(rewrite, instructionsWith(module, Op::ControlBarrier),
                   std::not_fn(alwaysHadBarriers),
                   "before SPIR-V 1.3, this stage can't have a control barrier");
}

} // namespace spirv_legal
