#include "grammar/grammar.h"
#include "spirv-legal/requirements.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

template <typename Names> std::string asExtensionList(const Names &extensions) {
  std::vector<std::string> items;
  for (const std::string &name : extensions)
    if (grammar::findExtension(name))
      items.push_back("+" + name);
  return join(items, ",");
}

} // namespace

std::string Requirements::extensionList() const {
  std::vector<std::string> extensions;
  for (const NeededDeclaration &need : needs)
    if (need.isExtension)
      extensions.push_back(need.name);
  return asExtensionList(extensions);
}

void RequirementsUnion::add(const Requirements &requirements) {
  ++modules;
  version = std::max(version, requirements.version);
  for (const NeededDeclaration &need : requirements.needs)
    (need.isExtension ? extensions : capabilities).insert(need.name);
  vulkan.insert(vulkan.end(), requirements.vulkan.begin(), requirements.vulkan.end());
  vulkan = withoutImplied(std::move(vulkan));
}

std::string RequirementsUnion::extensionList() const { return asExtensionList(extensions); }

} // namespace spirv_legal
