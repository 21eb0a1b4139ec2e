// What a module needs as a whole: for its imports, its linkage and declarations that we can't read.
#include "rules/context.h"

namespace spirv_legal {
namespace {

constexpr Rule kLinkage{"linkage", "A module without an entry point must be a library"};
constexpr Rule kImport{"import", "An extended instruction set needs its extension"};
constexpr Rule kConditional{"conditional-declaration",
                            "What a module declares depends on specialization"};

Interest visit(Context &context, Instruction instruction) {
  switch (instruction.op()) {
  case Op::ExtInstImport: {
    const std::string_view name = op::ExtInstImport{instruction}.name();
    if (name.starts_with("NonSemantic."))
      context.require(instruction, {.rule = kImport,
                                    .subject = "non-semantic instruction sets",
                                    .extensions = {"SPV_KHR_non_semantic_info"},
                                    .version = Version{6}});
    if (name.starts_with("NonSemantic.Graph.DebugInfo"))
      context.require(instruction, {.rule = kImport,
                                    .subject = "imports of NonSemantic.Graph.DebugInfo",
                                    .extensions = {"SPV_ARM_graph"}});
    return Interest::Again;
  }
  case Op::ConditionalCapabilityINTEL:
  case Op::ConditionalExtensionINTEL:
    context.cannotAnalyze(instruction, kConditional, "conditional declarations",
                          "are assumed true, and are not checked against the target");
    return Interest::Again;
  default: return Interest::None;
  }
}

void visitModule(Context &context) {
  if (!context.module.entryPoints().empty())
    return;
  for (Instruction instruction :
       context.module.from(context.module.offsetOf(context.module.memoryModel()))) {
    if (instruction.is(Op::ConditionalEntryPointINTEL))
      return;
    if (!instruction.is(Op::MemoryModel))
      break;
  }
  context.require(
      context.module.memoryModel(),
      {kLinkage, "modules without an entry point", {Capability::Linkage, Capability::GraphARM}});
}

} // namespace

constinit const RuleFamily kModuleRules{
    .rules = {&kLinkage, &kImport, &kConditional}, .visit = visit, .visitModule = visitModule};

} // namespace spirv_legal
