// Reads our own format for targets, which docs/targets.md describes.
#pragma once

#include "spirv-legal/catalog.h"
#include "targets/json.h"

#include <functional>

namespace spirv_legal {

constexpr unsigned kLatestTargetFileFormat = 2;

/// Its functions throw Error.
class TargetFile {
public:
  /// Finds a member that the file doesn't define.
  using Finder = std::function<std::optional<Profile>(std::string_view)>;

  /// Checks only the outline, so that finding one target doesn't cost as much as reading them all.
  explicit TargetFile(Json document, Finder findElsewhere = {});
  TargetFile(const TargetFile &) = delete;
  TargetFile &operator=(const TargetFile &) = delete;

  [[nodiscard]] std::optional<Profile> find(std::string_view name) const;
  /// Reads and checks everything.
  [[nodiscard]] std::vector<Catalog::Entry> entries() const;

private:
  [[nodiscard]] Profile read(const Json &target) const;
  [[nodiscard]] std::vector<Profile> readMembers(const Json &target) const;

  Json document_;
  unsigned format_ = 0;
  Finder findElsewhere_;
  std::map<std::string, const Json *, std::less<>> byName_;
};

} // namespace spirv_legal
