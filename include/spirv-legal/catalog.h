#pragma once

#include "spirv-legal/target.h"

#include <functional>

namespace spirv_legal {

/// Named targets: the built-in GPUs, and users' own, which hide built-in ones of the same name.
/// Its functions throw Error.
class Catalog {
public:
  struct Entry {
    Profile profile;
    std::vector<std::string> aliases;
  };

  /// What one file held.
  struct Loaded {
    /// With their aliases.
    std::set<std::string, std::less<>> names;
    /// Those that no other target in the file has as a member.
    std::vector<std::string> outermost;

    /// Whether a target ID names one of the file's targets.
    [[nodiscard]] bool isPickedBy(std::string_view id) const;
    /// The target that the file stands for, if only one is outermost.
    [[nodiscard]] const std::string &soleTarget() const;
  };

  /// Yields the texts of the JSON files beside the one being loaded. It is called at most once, and
  /// only if a Vulkan profile inherits from one that its own file lacks.
  using Neighbours = std::function<std::vector<std::string>()>;

  /// Adds the targets in a target file, in the output of `clinfo --json`, or in a Vulkan Profiles
  /// file such as `vulkaninfo --json` writes.
  Loaded load(std::string_view json, const Neighbours &neighbours = {});
  /// The same, but it parses the text where it is, if that has kSpareBytes of capacity to spare.
  Loaded adopt(std::string json, const Neighbours &neighbours = {});

  /// A larger file is refused.
  static constexpr std::size_t kMaxFileBytes = std::size_t{16} << 20;
  /// The parser reads whole aligned blocks of this size.
  static constexpr std::size_t kSpareBytes = 16;

  /// Parses a target ID.
  [[nodiscard]] Profile resolve(std::string_view id) const;
  /// Finds a processor by its name or an alias.
  [[nodiscard]] std::optional<Profile> find(std::string_view name) const &;
  /// The same without a copy, for a catalog that is no longer needed.
  [[nodiscard]] std::optional<Profile> find(std::string_view name) &&;
  /// The loaded targets, then the built-in ones.
  [[nodiscard]] std::vector<Entry> entries() const;

private:
  std::vector<Entry> loaded_;
  std::map<std::string, std::size_t, std::less<>> loadedByName_;
};

/// The target as a target file.
std::string writeTargetFile(const Target &target);

} // namespace spirv_legal
