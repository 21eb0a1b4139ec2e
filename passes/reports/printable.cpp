#include "spirv-legal/report.h"
#include "support/text.h"
#include "support/utf8.h"

namespace spirv_legal {
namespace {

/// Controls, line separators, and the marks that reorder the text around them.
bool isControl(char32_t point) {
  return point < 0x20 || (0x7F <= point && point <= 0x9F) || point == 0x200E || point == 0x200F ||
         (0x2028 <= point && point <= 0x202E) || (0x2066 <= point && point <= 0x2069);
}

} // namespace

std::string printable(std::string_view text) {
  if (allLetters(text, isPrintableAscii))
    return std::string(text);
  std::string out;
  while (!text.empty()) {
    const auto [point, length] = firstCharacterOf(text);
    if (point && !isControl(*point))
      out += text.substr(0, length);
    else
      for (unsigned char byte : text.substr(0, length))
        out += "\\" + hex(byte, 2).substr(1);
    text.remove_prefix(length);
  }
  return out;
}

} // namespace spirv_legal
