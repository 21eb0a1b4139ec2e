// Drops non-semantic instruction sets. Only other non-semantic instructions may use their results.
#include "transforms/lowerings/hints/unwanted.h"
#include "transforms/lowerings/list.h"

namespace spirv_legal {
namespace {

bool isPrintfImport(Instruction import) {
  return import.is(Op::ExtInstImport) &&
         op::ExtInstImport{import}.name() == "NonSemantic.DebugPrintf";
}

bool isNoteImport(Instruction import) {
  return import.is(Op::ExtInstImport) &&
         op::ExtInstImport{import}.name().starts_with("NonSemantic.") && !isPrintfImport(import);
}

/// Whether an import that is wanted, or one of its instructions, asks for this.
template <bool (*IsWanted)(Instruction)>
bool asksForSet(const Subject &subject, const Requirement &requirement) {
  if (!asksFor(requirement, "SPV_KHR_non_semantic_info") &&
      !asksFor(requirement, "SPV_KHR_relaxed_extended_instruction") &&
      !asksFor(requirement, "SPV_ARM_graph"))
    return false;
  return std::ranges::any_of(requirement.uses, [&](Offset offset) {
    const Instruction use = subject.module.at(offset);
    return IsWanted(use.isExtInst() ? subject.module.definition(op::ExtInst{use}.set()) : use);
  });
}

/// Sets may refer to each other, so they go together.
template <bool (*IsWanted)(Instruction)> void dropSets(Rewrite &rewrite) {
  if (unwantedUses(rewrite, asksForSet<IsWanted>).empty())
    return;
  std::unordered_set<Id> sets;
  for (Instruction instruction : rewrite.module().instructions()) {
    if (IsWanted(instruction)) {
      sets.insert(instruction.result());
      rewrite.builder().remove(instruction);
    } else if (instruction.isExtInst() && sets.contains(op::ExtInst{instruction}.set())) {
      rewrite.builder().remove(instruction);
      rewrite.countUses();
    }
  }
}

} // namespace

// It has a name of its own, so that the report says that the messages are gone.
constinit const Lowering kDebugPrintfLowering{.name = "debug-printf",
                                              .subject = "DebugPrintf",
                                              .exactness = Exactness::WithinSpecification,
                                              .removes = asksForSet<isPrintfImport>,
                                              .lowersVersion = true,
                                              .run = dropSets<isPrintfImport>};

constinit const Lowering kNonSemanticLowering{.name = "non-semantic",
                                              .subject = "a non-semantic set",
                                              .exactness = Exactness::Exact,
                                              .removes = asksForSet<isNoteImport>,
                                              .lowersVersion = true,
                                              .run = dropSets<isNoteImport>};

} // namespace spirv_legal
