// Hex dumps as spirv-val takes them: words or bytes, with or without prefixes and commas.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace spirv_legal {

struct HexStyle {
  /// The bytes in each number: 4 or 1.
  unsigned unit;
  std::string byteOrderMark, lineEnd;
};

struct HexDump {
  /// In the order written, so a dump of words gives a big-endian module.
  std::string bytes;
  HexStyle style;
};

/// Of the C comment that the text starts with; 0 if there is none.
std::size_t commentLength(std::string_view text);

/// Whether the first numbers, after any comments, are the magic number.
bool isHexDump(std::string_view text);
/// Nothing unless the text starts with the magic number. Throws Error on a bad digit after that.
std::optional<HexDump> readHexDump(std::string_view text);
std::string writeHexDump(std::string_view bytes, const HexStyle &style);

} // namespace spirv_legal
