// Names what an input is, when it is no module or was spoiled on its way here. Each function throws
// Error if it knows the cause, and otherwise returns.
#pragma once

#include <string_view>

namespace spirv_legal {

/// For what doesn't start with the magic number.
void refuseUnlessPlainText(std::string_view bytes);
/// spirv-as ends a comment only at a line feed.
void refuseBareCarriageReturns(std::string_view assembly);
/// For text that didn't assemble.
void explainBadAssembly(std::string_view text);
/// For a binary that didn't scan, with this `complaint`.
void explainBadBinary(std::string_view bytes, std::string_view complaint);

} // namespace spirv_legal
