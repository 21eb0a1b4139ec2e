// Each kind of descriptor has its own capability for non-uniform indexing. Those for dynamic
// indexing are never asked for, since glslang doesn't declare them and drivers don't mind.
#include "module/decorations.h"
#include "rules/descriptor_indexing.h"

namespace spirv_legal {
namespace {

constexpr Rule kNonUniformIndex{
    "non-uniform-index", "Vulkan needs a capability for a non-uniform index into descriptors"};

void visitIndexing(Context &context, std::span<const Instruction> /*arrays*/) {
  const std::unordered_set<Id> nonUniform = idsDecorated(context.module, Decoration::NonUniform);
  if (nonUniform.empty())
    return;
  for (const auto &[chain, kind, isNonUniform] : findDynamicIndexing(context.module, nonUniform))
    if (isNonUniform)
      context.require(chain, {.rule = kNonUniformIndex,
                              .subject = "non-uniform indices into arrays of ",
                              .capabilities = {kind->nonUniformCapability},
                              .level = Level::Vulkan,
                              .subjectEnd = kind->plural});
}

Interest visit(Context &context, Instruction instruction) {
  return watchForDescriptorArrays(context, instruction, visitIndexing);
}

} // namespace

// It lists no capabilities, so --trim keeps them: an index can be non-uniform with no decoration in
// sight, as when the descriptor is passed to a function.
constinit const RuleFamily kDescriptorRules{.rules = {&kNonUniformIndex}, .visit = visit};

} // namespace spirv_legal
