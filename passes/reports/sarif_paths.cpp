#include "reports/sarif_paths.h"

#include "support/text.h"

#include <cctype>
#include <system_error>

namespace spirv_legal {
namespace {

namespace fs = std::filesystem;

std::string uriOf(const fs::path &path) {
  std::string uri = path.is_absolute() ? "file://" : "";
  for (unsigned char letter : path.native())
    if ((letter < 0x80 && std::isalnum(letter)) ||
        std::string_view("/-._~").find(static_cast<char>(letter)) != std::string_view::npos)
      uri += static_cast<char>(letter);
    else
      uri += "%" + hex(letter, 2).substr(2);
  return uri;
}

bool isPresent(const fs::path &path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

fs::path rootAround(const fs::path &start) {
  for (fs::path folder = start; folder.has_relative_path(); folder = folder.parent_path())
    if (isPresent(folder / ".git"))
      return folder;
  return start;
}

} // namespace

SarifPaths::SarifPaths() {
  std::error_code error;
  workingDirectory_ = fs::current_path(error);
  if (error)
    workingDirectory_ = "/";
  root_ = rootAround(workingDirectory_);
}

std::string SarifPaths::rootUri() const { return uriOf(root_ / ""); }

void SarifPaths::enter(std::string_view file) {
  const fs::path path = workingDirectory_ / file;
  input_ = artifactAt(path);
  inputFolder_ = path.parent_path();
  sources_.clear();
}

const Artifact &SarifPaths::source(const std::string &name) {
  const auto [entry, isNew] = sources_.try_emplace(name);
  if (!isNew)
    return entry->second;
  // A relative name starts where the compiler ran, which the module doesn't say.
  for (const fs::path *folder : {&workingDirectory_, &inputFolder_, &root_})
    if (isPresent(*folder / name))
      return entry->second = artifactAt(*folder / name);
  return entry->second = artifactAt(workingDirectory_ / name);
}

Artifact SarifPaths::artifactAt(const fs::path &path) const {
  std::error_code error;
  fs::path resolved = fs::weakly_canonical(path, error);
  if (error)
    resolved = path.lexically_normal();
  const fs::path relative = resolved.lexically_relative(root_);
  if (relative.empty() || *relative.begin() == "..")
    return {uriOf(resolved), false};
  return {uriOf(relative), true};
}

} // namespace spirv_legal
