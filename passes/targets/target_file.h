// Reads our own format for targets, which docs/targets.md describes.
#pragma once

#include "spirv-legal/catalog.h"
#include "targets/json.h"

#include <functional>

namespace spirv_legal {

/// Throws Error unless the name can stand in a target ID and in a target file.
void checkTargetName(const std::string &name);

constexpr unsigned kLatestTargetFileFormat = 2;

/// Its functions throw Error.
class TargetFile {
public:
  /// Finds a member that the file doesn't define.
  using Finder = std::function<std::optional<Profile>(std::string_view)>;

  /// The document must outlive it.
  explicit TargetFile(const JsonDocument &document, Finder findElsewhere = {});

  /// Reads and checks everything.
  [[nodiscard]] std::vector<Catalog::Entry> entries() const;

private:
  [[nodiscard]] Profile read(const Json &target) const;
  [[nodiscard]] std::vector<Profile> readMembers(const Json &target) const;

  const Json &document_;
  unsigned format_ = 0;
  Finder findElsewhere_;
  std::map<std::string, const Json *, std::less<>> byName_;
};

} // namespace spirv_legal
