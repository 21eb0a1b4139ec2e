#pragma once

#include "support/json_writer.h"

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace spirv_legal {

/// Names files as code scanning needs: from the repository's root, with symbolic links resolved.
/// The root is that of the git checkout around the working directory, or else that directory.
class SarifPaths {
public:
  SarifPaths();

  /// The run's `originalUriBaseIds`.
  [[nodiscard]] OrderedJson bases() const;

  /// Starts on the module that `file` holds.
  void enter(std::string_view file);
  /// The `artifactLocation` of that file.
  [[nodiscard]] const OrderedJson &input() const { return input_; }
  /// The `artifactLocation` of a source file that the module names.
  const OrderedJson &source(const std::string &name);

private:
  [[nodiscard]] OrderedJson artifactAt(const std::filesystem::path &path) const;

  std::filesystem::path workingDirectory_, root_, inputFolder_;
  OrderedJson input_;
  std::map<std::string, OrderedJson> sources_;
};

} // namespace spirv_legal
