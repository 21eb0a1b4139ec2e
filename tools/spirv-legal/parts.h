// The modules in a binary container or in C text. Failures throw Error.
#pragma once

#include "containers/containers.h"
#include "open_file.h"

#include <functional>
#include <string_view>

namespace spirv_legal::tool {

using PartVisitor = std::function<void(containers::Part)>;

inline constexpr std::string_view kExtractRemedy =
    "write its modules to files with --extract=FOLDER, and use those";

bool isBinaryModule(std::string_view bytes);
bool isContainer(const OpenFile &file);
/// Whether the whole content of a file is C text.
bool holdsArrays(std::string_view content);

void forEachPartOfFile(OpenFile &file, const PartVisitor &visit);
void forEachPartOfText(std::string_view text, const PartVisitor &visit);

} // namespace spirv_legal::tool
