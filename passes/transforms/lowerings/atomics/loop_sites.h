#pragma once

#include "transforms/rewrite/builder.h"

namespace spirv_legal::atomics {

/// What a loop in an atomic's place must heed.
class LoopSites {
public:
  LoopSites(const Declarations &declared, const ModuleView &module, Builder &builder);

  /// Why no loop can stand there, or nothing.
  [[nodiscard]] std::string_view obstacleAt(Instruction atomic) const;
  /// A helper invocation's atomics give undefined results, so its loop might never end. Emits the
  /// test for one, or nothing outside fragment shaders.
  Value isHelperInvocation();

private:
  void findHelperVariable();
  void findSampledImages();

  const ModuleView &module_;
  Builder &builder_;
  bool demotes_;
  bool isFragment_ = false;
  Id helperVariable_ = 0;
  std::string_view obstacle_;
  /// The atomics between an OpSampledImage and a use of it, which must share a block.
  std::unordered_set<Offset> withinSampling_;
};

} // namespace spirv_legal::atomics
