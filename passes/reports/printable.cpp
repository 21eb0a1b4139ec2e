#include "spirv-legal/report.h"
#include "support/text.h"

#include <bit>

namespace spirv_legal {
namespace {

/// Controls, line separators, and the marks that reorder the text around them.
bool isControl(char32_t point) {
  return point < 0x20 || (0x7F <= point && point <= 0x9F) || point == 0x200E || point == 0x200F ||
         (0x2028 <= point && point <= 0x202E) || (0x2066 <= point && point <= 0x2069);
}

/// The bytes in the harmless character that `text` starts with, or 0.
std::size_t harmlessLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0)
    return isControl(lead) ? 0 : 1;
  if (length == 1 || length > 4 || length > text.size())
    return 0;
  char32_t point = lead & (0x7FU >> length);
  for (unsigned char next : text.substr(1, length - 1)) {
    if (std::countl_one(next) != 1)
      return 0;
    point = (point << 6) | (next & 0x3FU);
  }
  constexpr char32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool isValid = kLeast[length] <= point && point <= 0x10FFFF && (point >> 11) != 0x1B;
  return isValid && !isControl(point) ? length : 0;
}

} // namespace

std::string printable(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::size_t length = harmlessLength(text);
    if (length)
      out += text.substr(0, length);
    else
      out += "\\" + hex(static_cast<unsigned char>(text[0]), 2).substr(1);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return out;
}

} // namespace spirv_legal
