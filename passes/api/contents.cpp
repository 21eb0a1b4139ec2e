#include "api/contents.h"

#include "module/reference_graph.h"
#include "transforms/draft.h"

namespace spirv_legal {

std::set<std::string> exportsOf(const Module &module) {
  std::set<std::string> names;
  for (const ReferenceGraph::Root &root : analyzedOf(module).document.module().references().roots())
    if (root.isExport)
      names.emplace(root.name);
  return names;
}

std::size_t declaredExtensionCount(const Module &module) {
  return analyzedOf(module).document.module().declarations().extensions.size();
}

std::string_view binaryOf(const Module &module) {
  return bytesOf(analyzedOf(module).document.module().words());
}

} // namespace spirv_legal
