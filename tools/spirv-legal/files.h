// Reading and writing files. "-" is standard input or output. Failures throw Error.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spirv_legal::tool {

class InputFile {
public:
  explicit InputFile(const std::string &path);
  ~InputFile();
  InputFile(const InputFile &) = delete;
  InputFile &operator=(const InputFile &) = delete;

  [[nodiscard]] std::string_view bytes() const { return mapped_.empty() ? buffer_ : mapped_; }

private:
  void readAll(int descriptor, std::size_t expectedSize);

  std::string_view mapped_;
  std::string buffer_;
};

using Pieces = std::span<const std::string_view>;

/// Replaces a file whole or not at all, keeping its mode and any symbolic link to it. `source` is
/// the file that the new content was made from.
void writeFile(const std::string &path, Pieces pieces, const std::string &source);
void writeStandardOutput(std::string_view text);
void writeStandardError(std::string_view text);

/// The .spv and .spvasm files below a folder, sorted; any other path itself.
std::vector<std::string> expandFolder(const std::string &path);

} // namespace spirv_legal::tool
