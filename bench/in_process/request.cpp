#include "request.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

namespace bench {
namespace {

namespace fs = std::filesystem;

void readInto(std::vector<File> &files, const fs::path &path) {
  if (fs::is_directory(path)) {
    for (const fs::path &inside : std::set<fs::path>(fs::directory_iterator(path), {}))
      readInto(files, inside);
    return;
  }
  std::string bytes(fs::file_size(path), '\0');
  std::ifstream stream;
  stream.exceptions(std::ios::failbit);
  stream.open(path, std::ios::binary);
  stream.read(bytes.data(), std::ssize(bytes));
  files.push_back({path.string(), std::move(bytes)});
}

} // namespace

Request::Request(std::span<const std::string> arguments) {
  for (const std::string &argument : arguments) {
    if (!argument.starts_with("--")) {
      readInto(inputs, argument);
      continue;
    }
    const std::size_t equals = std::min(argument.find('='), argument.size());
    options[argument.substr(2, equals - 2)] =
        argument.substr(std::min(equals + 1, argument.size()));
  }
  if (has("target-file"))
    readInto(targetFiles, value("target-file"));
}

bool Request::rewrites() const {
  return has("fix") || has("trim") || has("legalize") || has("drop-unsupported") ||
         has("entry-point");
}

} // namespace bench
