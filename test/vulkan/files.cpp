#include "files.h"

#include <fstream>
#include <stdexcept>

namespace lavapipe {

std::vector<char> readFile(const std::filesystem::path &path) {
  std::vector<char> bytes(std::filesystem::file_size(path));
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw std::runtime_error("can't read " + path.string());
  return bytes;
}

void writeFile(const std::filesystem::path &path, std::span<const char> bytes) {
  if (!std::ofstream(path, std::ios::binary).write(bytes.data(), std::ssize(bytes)).flush())
    throw std::runtime_error("can't write " + path.string());
}

} // namespace lavapipe
