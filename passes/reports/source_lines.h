// Source positions from OpLine and from debug information.
#pragma once

#include "module/module.h"
#include "spirv-legal/diagnostic.h"

namespace spirv_legal {

/// Many uses can share one name, so a long one must not be copied whole for each.
constexpr std::size_t kLongestSharedName = 4096;

/// Follows the instructions that set and clear the source position.
class LineTracker {
public:
  explicit LineTracker(const ModuleView &module) : module_(module) {}

  /// A line is more exact than a scope.
  [[nodiscard]] Instruction current() const { return line_ ? line_ : scope_; }

  void pass(Instruction instruction);

private:
  void passDebugInstruction(Instruction call);

  const ModuleView &module_;
  Instruction line_, scope_;
};

/// The position that an OpLine, a DebugLine or a DebugScope gives.
std::optional<SourceLocation> sourceOf(const ModuleView &module, Instruction line);

} // namespace spirv_legal
