#include "devices.h"

#include "open_file.h"
#include "spirv-legal/error.h"

#include <algorithm>
#include <filesystem>

namespace spirv_legal::tool {
namespace {

namespace fs = std::filesystem;

/// Sorted.
std::vector<std::string> jsonFilesIn(const fs::path &folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error))
    if (std::error_code unknown;
        entry->path().extension() == ".json" && entry->is_regular_file(unknown))
      paths.push_back(entry->path());
  if (error)
    throw Error(folder.string() + ": can't read the folder: " + error.message());
  std::ranges::sort(paths);
  return paths;
}

bool isFolder(const std::string &path) {
  std::error_code unknown;
  return fs::is_directory(path, unknown);
}

std::vector<std::string> withFoldersExpanded(const std::vector<std::string> &paths) {
  std::vector<std::string> files;
  for (const std::string &path : paths) {
    const std::vector<std::string> found = isFolder(path) ? jsonFilesIn(path) : std::vector{path};
    if (found.empty())
      throw Error(path + ": the folder holds no .json file");
    files.insert(files.end(), found.begin(), found.end());
  }
  return files;
}

/// Stops once it has more than the catalog takes.
std::string textOf(const std::string &path) {
  OpenFile file(path);
  std::string text(file.head());
  for (bool isFull = true; isFull && text.size() <= Catalog::kMaxFileBytes;) {
    const std::size_t size = text.size();
    text.resize(std::min(std::max(file.size(), 2 * size), Catalog::kMaxFileBytes) +
                Catalog::kSpareBytes);
    const std::size_t end = size + file.read(std::span(text).subspan(size));
    isFull = end == text.size();
    text.resize(end);
  }
  file.checkUnchanged();
  return text;
}

/// A Vulkan profile may inherit from one in any of them.
std::vector<std::string> textsBeside(const fs::path &path) {
  std::vector<std::string> texts;
  if (path == "-")
    return texts;
  for (const std::string &other : jsonFilesIn(path.has_parent_path() ? path.parent_path() : "."))
    try {
      if (fs::path(other).filename() != path.filename())
        texts.push_back(textOf(other));
    } catch (const Error &) { // NOLINT(bugprone-empty-catch)
      // If the parent was in this file, the error that names the parent follows.
    }
  return texts;
}

/// Calls `use` at once for a file that no ID picks from, since a later file may hide its names.
template <typename Use>
void load(Catalog &catalog, const std::string &path, const std::vector<std::string> &ids,
          const Use &use) {
  try {
    if (isFolder(path))
      throw Error("--target-file takes a folder only with --matrix or --list-targets");
    const Catalog::Loaded loaded = catalog.adopt(textOf(path), [&] { return textsBeside(path); });
    if (std::ranges::none_of(ids, [&](const std::string &id) { return loaded.isPickedBy(id); }))
      use(loaded);
  } catch (const Error &error) {
    throw Error(path + ": " + error.what());
  }
}

} // namespace

void loadTargetFiles(Catalog &catalog, const std::vector<std::string> &files) {
  for (const std::string &path : withFoldersExpanded(files))
    load(catalog, path, {}, [](const Catalog::Loaded &) {});
}

std::vector<Profile> resolveDevices(Catalog &catalog, const DeviceArguments &arguments) {
  if (arguments.ids.size() > 1)
    throw Error("--target repeats only with --matrix");
  std::vector<Profile> profiles;
  for (const std::string &path : arguments.files)
    load(catalog, path, arguments.ids, [&](const Catalog::Loaded &loaded) {
      profiles.push_back(catalog.resolve(loaded.soleTarget()));
    });
  if (!arguments.ids.empty())
    profiles.push_back(catalog.resolve(arguments.ids.front()));
  return profiles;
}

std::vector<Profile> resolveDevices(const DeviceArguments &arguments) {
  Catalog catalog;
  if (arguments.files.size() != 1 || !arguments.ids.empty())
    return resolveDevices(catalog, arguments);
  std::vector<Profile> profiles;
  load(catalog, arguments.files.front(), {}, [&](const Catalog::Loaded &loaded) {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the file has just given that name.
    profiles.push_back(std::move(catalog).find(loaded.soleTarget()).value());
  });
  return profiles;
}

std::vector<MatrixColumn> resolveColumns(Catalog &catalog, const DeviceArguments &arguments) {
  std::vector<MatrixColumn> columns;
  std::vector<std::string> origins;
  std::map<std::string, std::size_t> timesNamed;
  auto add = [&](const std::string &id, const std::string &origin) {
    Profile profile = catalog.resolve(id);
    // A title would hide an ID's settings.
    const bool goesByTitle = !profile.title.empty() && id == profile.name;
    std::string name = goesByTitle ? profile.title : profile.id();
    ++timesNamed[name];
    columns.push_back({std::move(name), {}});
    columns.back().target.profiles.push_back(std::move(profile));
    origins.push_back(origin);
  };
  for (const std::string &path : withFoldersExpanded(arguments.files))
    load(catalog, path, arguments.ids, [&](const Catalog::Loaded &loaded) {
      for (const std::string &name : loaded.outermost)
        add(name, path);
    });
  for (const std::string &id : arguments.ids)
    add(id, id);
  if (columns.empty())
    throw Error("--matrix needs a --target or a --target-file");
  for (std::size_t i = 0; i < columns.size(); ++i)
    if (timesNamed[columns[i].name] > 1 && columns[i].name != origins[i])
      columns[i].name += " (" + origins[i] + ")";
  return columns;
}

} // namespace spirv_legal::tool
