#include "containers/containers.h"

#include "containers/formats.h"

namespace spirv_legal::containers {

bool isContainer(std::string_view head) { return formatOf(head) != nullptr; }

void forEachPart(const Source &file, const std::function<void(Part)> &visit) {
  Search search(file.size(), visit);
  readContents(file, {}, search);
  search.finish();
}

} // namespace spirv_legal::containers
