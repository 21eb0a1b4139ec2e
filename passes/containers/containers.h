// Finds the SPIR-V modules in executables, archives, offload bundles and C text.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace spirv_legal::containers {

/// Bytes that are read in pieces, since a file may be far larger than memory should grow.
class Source {
public:
  virtual ~Source() = default;
  [[nodiscard]] virtual std::uint64_t size() const = 0;
  /// Fills all of `into`. Throws Error if it can't.
  virtual void read(std::uint64_t offset, std::span<char> into) const = 0;
  /// All the bytes if they are in memory, so that they needn't be copied. Otherwise null.
  [[nodiscard]] virtual const char *inMemory() const { return nullptr; }
};

/// A module, or a part of the file that can't be decoded.
struct Part {
  /// What follows the file's name in a diagnostic, such as "(kernels.o)[2]".
  std::string path;
  /// Its symbol, its array's name or its bundle entry; may be empty.
  std::string name;
  /// A binary module. Empty if there is an error.
  std::string bytes;
  std::string error;
};

/// How many of a file's first bytes isContainer() looks at.
inline constexpr std::size_t kHeadBytes = 64;

/// Whether a file that starts with these bytes is in one of the binary container formats.
bool isContainer(std::string_view head);

/// Calls `visit` with each part, in the file's order. Throws Error if the file holds no SPIR-V,
/// with a message that says what it holds, or if it is past a limit.
void forEachPart(const Source &file, const std::function<void(Part)> &visit);

} // namespace spirv_legal::containers
