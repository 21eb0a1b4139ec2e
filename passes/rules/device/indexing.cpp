// Indexing descriptors at run time needs features, whether or not their capabilities are declared.
#include "module/decorations.h"
#include "rules/descriptor_indexing.h"
#include "rules/device/device_rules.h"

namespace spirv_legal {
namespace {

void visitIndexing(Context &context, std::span<const Instruction> /*arrays*/) {
  const std::unordered_set<Id> nonUniform = idsDecorated(context.module, Decoration::NonUniform);
  for (const auto &[chain, kind, isNonUniform] : findDynamicIndexing(context.module, nonUniform)) {
    context.require(chain, {.rule = kDeviceFeature,
                            .subject = "run-time indices into arrays of ",
                            .subjectEnd = kind->plural,
                            .features = {kind->dynamicFeature},
                            .vuid = kind->dynamicVuid});
    if (isNonUniform)
      context.require(chain, {.rule = kDeviceFeature,
                              .subject = "non-uniform indices into arrays of ",
                              .subjectEnd = kind->plural,
                              .features = {kind->nonUniformFeature},
                              .vuid = kind->nonUniformVuid});
  }
}

Interest visit(Context &context, Instruction instruction) {
  return watchForDescriptorArrays(context, instruction, visitIndexing);
}

} // namespace

constinit const RuleFamily kIndexingRules{.visit = visit};

} // namespace spirv_legal
