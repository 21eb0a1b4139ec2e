#pragma once

#include <string_view>

namespace spirv_legal {

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// That of the first line, for the lines that are written into or in place of this text.
inline std::string_view lineEndOf(std::string_view text) {
  const std::size_t lineFeed = text.find('\n');
  if (lineFeed == std::string_view::npos)
    return contains(text, "\r") ? "\r" : "\n";
  return text.substr(0, lineFeed).ends_with('\r') ? "\r\n" : "\n";
}

} // namespace spirv_legal
