#pragma once

#include "spirv-legal/report.h"

namespace spirv_legal {

/// Gathers small pieces of a report into fewer calls of its sink.
class BufferedSink {
public:
  explicit BufferedSink(TextSink sink) : sink_(std::move(sink)) {}

  void write(std::string_view text) {
    constexpr std::size_t kMostHeld = std::size_t{64} << 10;
    held_ += text;
    if (held_.size() >= kMostHeld)
      flush();
  }

  void flush() {
    if (!held_.empty())
      sink_(held_);
    held_.clear();
  }

private:
  TextSink sink_;
  std::string held_;
};

} // namespace spirv_legal
