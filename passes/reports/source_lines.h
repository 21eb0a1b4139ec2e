// Source positions from OpLine and from debug information.
#pragma once

#include "module/module.h"
#include "spirv-legal/diagnostic.h"

#include <unordered_set>

namespace spirv_legal {

/// Many uses can share one name, so a long one must not be copied whole for each.
constexpr std::size_t kLongestSharedName = 4096;

/// The instructions that say where in the source the code comes from.
struct LineState {
  /// An OpLine or a DebugLine.
  Instruction line;
  /// A DebugScope.
  Instruction scope;

  void pass(const ModuleView &module, Instruction instruction);
};

/// Picks the position that helps most. The user's own code is that in the folder of a compilation
/// unit's main file. Code from elsewhere, such as a library's header, is shown at the line of the
/// user's that inlines or calls it, if there is one.
class SourceMap {
public:
  explicit SourceMap(const ModuleView &module);

  /// `function` is 0 outside of functions.
  [[nodiscard]] std::optional<SourceLocation> sourceOf(const LineState &state, Id function);

private:
  struct Position {
    /// An OpString.
    Id file = 0;
    Word line = 0, column = 0;
  };

  [[nodiscard]] Word numberOf(Instruction debug, Word operand) const;
  [[nodiscard]] Id fileOf(Id source) const;
  [[nodiscard]] std::string_view nameOf(Id file) const;
  [[nodiscard]] Position startOf(Id scope) const;
  [[nodiscard]] Position innermost(const LineState &state) const;
  [[nodiscard]] bool isOwn(Position position);
  [[nodiscard]] std::optional<Position> ownPosition(const LineState &state);
  [[nodiscard]] std::unordered_map<Id, Position> findOwnCallSites();

  const ModuleView &module_;
  std::unordered_set<std::string_view> ownFolders_;
  std::unordered_map<Id, bool> isOwnFile_;
  /// For each function without a line of the user's, the nearest call of theirs that leads to it.
  std::optional<std::unordered_map<Id, Position>> ownCallSites_;
};

} // namespace spirv_legal
