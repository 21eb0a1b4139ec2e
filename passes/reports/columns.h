// Laying text out for a terminal.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spirv_legal {

constexpr std::size_t kLineWidth = 100;

/// `start` and the items with commas between, in lines that break only between items. Later lines
/// begin with `indent`.
inline std::string wrappedList(std::string start, const std::vector<std::string> &items,
                               std::string_view indent) {
  std::size_t lineStart = 0;
  for (const std::string &item : items) {
    if (&item != items.data()) {
      const bool fits = start.size() - lineStart + item.size() + 3 <= kLineWidth;
      start += fits ? ", " : ",\n";
      if (!fits) {
        lineStart = start.size();
        start += indent;
      }
    }
    start += item;
  }
  return start + "\n";
}

} // namespace spirv_legal
