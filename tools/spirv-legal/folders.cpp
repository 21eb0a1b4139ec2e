#include "folders.h"

#include "system.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <set>

namespace spirv_legal::tool {
namespace {

namespace fs = std::filesystem;

bool isNamedAsModule(const fs::path &path) {
  std::string name = path.filename();
  for (char &letter : name)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return name.ends_with(".spv") || name.ends_with(".spirv") || name.ends_with(".spvasm");
}

/// Enters each folder once, however many links lead to it.
class Walk {
public:
  std::vector<FoundInput> from(const std::string &root) {
    pending_.emplace(false, root);
    while (!pending_.empty())
      visit(pending_.extract(pending_.begin()).value().second);
    std::ranges::sort(found_, {}, &FoundInput::path);
    return std::move(found_);
  }

private:
  void visit(const std::string &path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) {
      // A link to nothing hides no module, but one that we may not follow could.
      const bool leadsNowhere = errno == ENOENT || errno == ELOOP || errno == ENOTDIR;
      const std::string error = withErrno("can't open the file");
      if (!leadsNowhere || isNamedAsModule(path))
        found_.push_back({path, error});
    } else if (S_ISDIR(status.st_mode)) {
      if (entered_.insert(identityOf(status)).second)
        enter(path);
    } else if (isNamedAsModule(path)) {
      found_.push_back({path, S_ISREG(status.st_mode) ? "" : "this is not a regular file"});
    }
  }

  void enter(const std::string &folder) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      std::error_code unknown;
      const bool isLink = entry->is_symlink(unknown);
      if (isLink || !entry->is_regular_file(unknown))
        pending_.emplace(isLink, entry->path());
      else if (isNamedAsModule(entry->path()))
        found_.push_back({entry->path()});
    }
    if (error)
      found_.push_back({folder, "can't read the folder: " + error.message()});
  }

  /// Whether it is a link, and the path. Links come last, so that a folder goes by its own name.
  std::set<std::pair<bool, std::string>> pending_;
  std::set<FileIdentity> entered_;
  std::vector<FoundInput> found_;
};

} // namespace

void dropRepeats(std::vector<FoundInput> &inputs) {
  std::set<fs::path> seen;
  std::erase_if(inputs, [&](const FoundInput &input) {
    std::error_code error;
    const fs::path file = fs::canonical(input.path, error);
    return !error && !seen.insert(file).second;
  });
}

std::vector<FoundInput> expandFolder(const std::string &path) {
  std::error_code error;
  if (path == "-" || !fs::is_directory(path, error))
    return {{path}};
  std::vector<FoundInput> found = Walk().from(path);
  if (found.empty())
    found.push_back({path, "the folder holds no .spv, .spirv or .spvasm file"});
  return found;
}

} // namespace spirv_legal::tool
