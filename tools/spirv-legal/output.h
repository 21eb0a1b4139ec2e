// Writing files. "-" is standard output. Failures throw Error.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace spirv_legal::tool {

using Pieces = std::span<const std::string_view>;

/// Writes through a descriptor, a device or a pipe. Replaces a regular file whole or not at all,
/// keeping its permissions and any symbolic link to it. `source` is the file that the new content
/// was made from.
void writeFile(const std::string &path, Pieces pieces, const std::string &source);
/// Returns false if anything has that name already, even a link to nothing.
bool createFile(const std::string &path, std::string_view bytes);
void writeStandardOutput(std::string_view text);
void writeStandardError(std::string_view text);

/// Whether writeFile() would write through the path, rather than put a new file there.
bool isWrittenThrough(const std::string &path);
/// Whether what is written to the path would mix with standard output, or displace it.
bool isStandardOutput(const std::string &path);

} // namespace spirv_legal::tool
