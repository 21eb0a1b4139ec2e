// Modules that no header describes: in read-only data, and in C text.
#pragma once

#include "containers/containers.h"

#include <optional>

namespace spirv_legal::containers {

struct Extent {
  std::uint64_t offset, size;
};

using ModuleVisitor = std::function<void(Extent module, bool isWhole)>;

/// Whether a module's header and the first word of an instruction start these bytes.
bool hasModuleHeader(std::string_view bytes);

/// The size of the module that starts at the range's first byte and ends within it, in either byte
/// order. Nothing if those bytes only happen to start with the magic number.
std::optional<std::uint64_t> moduleSizeAt(const Source &source, Extent range);

/// Calls `visit` with each module in the range, aligned or not, in order. `isWhole` is false for
/// one that plainly starts as a module, but is cut short or damaged.
void forEachEmbeddedModule(const Source &source, Extent range, const ModuleVisitor &visit);
/// The same, for a caller who knows that headers start only in these ascending parts of the range.
void forEachEmbeddedModule(const Source &source, Extent range, std::span<const Extent> starts,
                           const ModuleVisitor &visit);

/// Whether the text declares C arrays, rather than being assembly or a plain hex dump.
bool isCText(std::string_view text);

/// Calls `visit` with the name (which may be empty) and the bytes of each array of numbers.
/// Then throws Error if an array starts with the magic number, but is malformed.
void forEachArray(std::string_view text,
                  const std::function<void(std::string name, std::string bytes)> &visit);

} // namespace spirv_legal::containers
