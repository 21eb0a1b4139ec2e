// Which functions, globals and types each entry point and export reaches.
#pragma once

#include "module/module.h"

namespace spirv_legal {

/// Built in linear time, on first need, by ModuleView::references().
class ReferenceGraph {
public:
  /// An entry point or an export.
  struct Root {
    std::string_view name;
    /// Its function or variable.
    Id id;
    /// Its OpEntryPoint, or the decoration that exports it.
    Offset offset;
    bool isExport;
  };
  /// An index into roots().
  using RootIndex = std::uint32_t;

  explicit ReferenceGraph(const ModuleView &module);

  /// The entry points in module order, then the exports.
  [[nodiscard]] std::span<const Root> roots() const;
  /// The roots that reach any of these instructions, in rising order. A name, a decoration or an
  /// execution mode is reached with what it applies to, and an OpEntryPoint by its own root alone.
  /// What concerns the whole module, such as OpMemoryModel, is reached by none.
  [[nodiscard]] std::vector<RootIndex> rootsReaching(std::span<const Offset> instructions) const;
  /// Whether it concerns the whole module, and so stays whichever roots are kept.
  [[nodiscard]] bool isModuleWide(Offset instruction) const;
  /// The instructions in functions that use one of these globals, directly or through other
  /// globals, in module order. Offsets in functions are passed over.
  [[nodiscard]] std::vector<Offset> usersOf(std::span<const Offset> globals) const;
};

} // namespace spirv_legal
