#include "module/declarations.h"

#include "support/text.h"

#include <iterator>

namespace spirv_legal {

std::vector<std::string> Declarations::capabilityNames() const {
  std::vector<std::string> names;
  names.reserve(capabilities.size());
  for (Capability capability : capabilities)
    names.push_back(grammar::nameOf(capability));
  return names;
}

Declarations Declarations::without(const Declarations &other) const {
  Declarations rest;
  std::ranges::set_difference(capabilities, other.capabilities,
                              std::inserter(rest.capabilities, rest.capabilities.end()));
  std::ranges::set_difference(extensions, other.extensions,
                              std::inserter(rest.extensions, rest.extensions.end()));
  return rest;
}

std::string Declarations::describe() const {
  std::vector<std::string> parts;
  if (!capabilities.empty())
    parts.push_back(concat(capabilities.size() == 1 ? "capability " : "capabilities ",
                           listOf(capabilityNames())));
  if (!extensions.empty())
    parts.push_back(concat(extensions.size() == 1 ? "extension " : "extensions ",
                           listOf({extensions.begin(), extensions.end()})));
  return listOf(parts);
}

} // namespace spirv_legal
