// What the tool asks of a module that it finds in a container.
#pragma once

#include "spirv-legal/module.h"

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

namespace spirv_legal {

std::set<std::string> exportsOf(const Module &module);
std::size_t declaredExtensionCount(const Module &module);
/// In the host's byte order, whatever form it was read from. It lasts as long as the module.
std::string_view binaryOf(const Module &module);

} // namespace spirv_legal
