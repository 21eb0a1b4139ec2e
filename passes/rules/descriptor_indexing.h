// Finds where a shader picks a descriptor from an array at run time.
#pragma once

#include "rules/context.h"

#include <unordered_set>

namespace spirv_legal {

/// Descriptors that share their indexing capabilities and features.
struct DescriptorKind {
  std::string_view plural;
  Capability nonUniformCapability;
  std::string_view dynamicFeature, nonUniformFeature;
  std::string_view dynamicVuid, nonUniformVuid;
};

struct DynamicIndexing {
  Instruction accessChain;
  const DescriptorKind *kind;
  /// Whether the index, or the descriptor that it picks, is decorated NonUniform.
  bool isNonUniform = false;
};

/// Defers `followUp` if the instruction may declare an array of descriptors.
Interest watchForDescriptorArrays(Context &context, Instruction instruction,
                                  Context::FollowUp followUp);

/// Takes a pass over the functions.
std::vector<DynamicIndexing> findDynamicIndexing(const ModuleView &module,
                                                 const std::unordered_set<Id> &nonUniform);

} // namespace spirv_legal
