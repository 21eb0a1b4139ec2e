#pragma once

#include <string>
#include <string_view>

namespace spirv_legal::tool {

std::string helpText();
/// Takes a rule, which may be in brackets as in a diagnostic, or "all". Throws Error otherwise.
std::string explainRule(std::string_view rule);

} // namespace spirv_legal::tool
