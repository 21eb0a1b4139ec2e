#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace spirv_legal {

inline constexpr std::string_view kRootId = "%SRCROOT%";

struct Artifact {
  std::string uri;
  /// Otherwise the URI is absolute.
  bool startsAtRoot = false;
};

/// Names files as code scanning needs: from the repository's root, with symbolic links resolved.
/// The root is that of the git checkout around the working directory, or else that directory.
class SarifPaths {
public:
  SarifPaths();

  [[nodiscard]] std::string rootUri() const;

  /// Starts on the module that `file` holds.
  void enter(std::string_view file);
  /// The `artifactLocation` of that file.
  [[nodiscard]] const Artifact &input() const { return input_; }
  /// The `artifactLocation` of a source file that the module names.
  const Artifact &source(const std::string &name);

private:
  [[nodiscard]] Artifact artifactAt(const std::filesystem::path &path) const;

  std::filesystem::path workingDirectory_, root_, inputFolder_;
  Artifact input_;
  std::map<std::string, Artifact> sources_;
};

} // namespace spirv_legal
