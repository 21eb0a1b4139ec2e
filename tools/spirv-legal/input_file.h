#pragma once

#include "open_file.h"

#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

namespace spirv_legal::tool {

/// The content of a file, or of standard input for "-". It is a copy: a mapping would change under
/// the analysis, or fault, when another program rewrites the file.
class InputFile {
public:
  /// Throws Error.
  explicit InputFile(const std::string &path);
  explicit InputFile(OpenFile &file);

  [[nodiscard]] std::string_view bytes() const { return {buffer_.get(), size_}; }

private:
  void allocate(std::size_t capacity);
  void grow();
  void readAll(OpenFile &file);

  std::unique_ptr<char, void (*)(void *)> buffer_{nullptr, std::free};
  std::size_t size_ = 0, capacity_ = 0;
};

} // namespace spirv_legal::tool
