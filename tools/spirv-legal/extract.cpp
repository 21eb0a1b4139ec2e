#include "actions.h"
#include "api/contents.h"
#include "input_file.h"
#include "modules.h"
#include "output.h"
#include "parts.h"

#include <cctype>
#include <filesystem>
#include <map>
#include <set>
#include <utility>

namespace spirv_legal::tool {
namespace {

namespace fs = std::filesystem;

/// "out/libapp.a(kernels.o)[2]" gives "libapp.a-kernels.o-2": one plain component of a path.
std::string stemFor(const FoundModule &found) {
  constexpr std::size_t kLongest = 200;
  const std::string_view name = std::string_view(found.name).substr(found.path.rfind('/') + 1);
  std::string stem;
  for (const char letter : name.substr(0, kLongest)) {
    const bool isWordy = std::isalnum(static_cast<unsigned char>(letter)) || letter == '_';
    if (isWordy)
      stem += letter;
    else if (!stem.empty() && stem.back() != '-' && stem.back() != '.')
      stem += letter == '.' ? '.' : '-';
  }
  stem.erase(stem.find_last_not_of("-.") + 1);
  if (stem.ends_with(".spv"))
    stem = fs::path(stem).stem();
  return stem.empty() ? "module" : stem;
}

bool isFileWith(const fs::path &path, std::string_view bytes) {
  std::error_code error;
  return fs::is_regular_file(fs::symlink_status(path, error)) &&
         fs::file_size(path, error) == bytes.size() && InputFile(path).bytes() == bytes;
}

/// Replaces nothing. A file that already holds the module serves, so a second run adds no copies.
class Folder {
public:
  explicit Folder(fs::path path) : path_(std::move(path)) {}

  fs::path add(const std::string &stem, std::string_view bytes) {
    if (std::error_code error; taken_.empty() && !fs::create_directories(path_, error) && error)
      throw Error("can't create the folder '" + path_.string() + "': " + error.message());
    for (std::size_t &tries = tries_[stem];;) {
      ++tries;
      const std::string name = stem + (tries > 1 ? "." + std::to_string(tries) : "") + ".spv";
      fs::path file = path_ / name;
      if (taken_.insert(name).second && (createFile(file, bytes) || isFileWith(file, bytes)))
        return file;
    }
  }

private:
  fs::path path_;
  std::set<std::string> taken_;
  std::map<std::string, std::size_t> tries_;
};

} // namespace

Status extractModules(const Command &command) {
  const std::unique_ptr<Report> report = textReport(writeStandardError, command.style);
  Status status = Status::Legal;
  Folder folder(command.extractFolder);
  forEachModule(
      command,
      [&](Alternatives modules) -> Conclusion {
        const FoundModule &found = modules.front();
        const Module module = found.read();
        return [&folder, stem = stemFor(found),
                bytes = std::string(isBinaryModule(found.bytes) ? found.bytes : binaryOf(module))] {
          writeStandardOutput(printable(folder.add(stem, bytes).string()) + "\n");
        };
      },
      [&](const NamedResult &named) {
        status = Status::Unreadable;
        report->add(named);
      });
  report->finish();
  return status;
}

} // namespace spirv_legal::tool
