// Vulkan's shader stages, and which of them use an instruction.
#pragma once

#include "module/reference_graph.h"

#include <functional>

namespace spirv_legal {

struct Stage {
  ExecutionModel model;
  /// Ends a subject: " in vertex shaders".
  std::string_view where;
  /// Its flag in each property that lists stages, as Profile::features names it.
  std::string_view subgroups, cooperativeMatrices, cooperativeVectors, tensors;

  [[nodiscard]] bool isTaskOrMesh() const;
  /// Vertex, tessellation and geometry shaders.
  [[nodiscard]] bool isVertexPipeline() const { return model <= ExecutionModel::Geometry; }
};

/// The function or the global that an instruction is part of, or applies to.
ReferenceGraph::Node ownerOf(const ModuleView &module, Instruction instruction);

/// Calls `visit` for each stage and each of the instructions that its entry points reach. Takes a
/// pass over the reference graph for each stage that the module has.
void forEachUseByStage(const ModuleView &module, std::span<const Instruction> instructions,
                       const std::function<void(const Stage &, Instruction)> &visit);

} // namespace spirv_legal
