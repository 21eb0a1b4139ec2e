#pragma once

#include "system.h"

#include <span>
#include <string>
#include <string_view>

namespace spirv_legal::tool {

/// A file, or standard input for "-", of which only the first bytes have been read. Failures throw
/// Error.
class OpenFile {
public:
  explicit OpenFile(const std::string &path);

  /// Enough to tell a container from a module.
  [[nodiscard]] std::string_view head() const { return head_; }
  [[nodiscard]] int descriptor() const { return file_.number(); }
  [[nodiscard]] bool isRegular() const { return S_ISREG(status_.st_mode); }
  /// 0 for a stream.
  [[nodiscard]] std::size_t size() const { return status_.st_size; }

  /// Reads on from the head. Fills `into` unless the file ends, and returns how much it read.
  std::size_t read(std::span<char> into);
  void checkUnchanged() const;

private:
  Descriptor file_;
  struct stat status_{};
  std::string head_;
  /// A terminal would wait again after its end.
  bool hasEnded_ = false;
};

} // namespace spirv_legal::tool
