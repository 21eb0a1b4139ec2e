#include "formats/hex.h"

#include "formats/plain_text.h"
#include "support/text.h"

#include <algorithm>

namespace spirv_legal {
namespace {

constexpr std::string_view kSeparators = " \t\r\n,";

std::string_view takeToken(std::string_view &text) {
  do {
    text.remove_prefix(commentLength(text));
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSeparators)));
  } while (commentLength(text));
  std::string_view token = text.substr(0, text.find_first_of(" \t\r\n,/", 1));
  text.remove_prefix(token.size());
  return token;
}

std::size_t prefixLength(std::string_view token) {
  const std::size_t x = token.substr(0, 2).find_first_of("xX");
  return x == 0 || (x == 1 && token[0] == '0') ? x + 1 : 0;
}

/// A prefixed token is one number. Bare digits are pairs, however they are grouped.
bool appendBytes(HexDump &dump, std::string_view token) {
  const std::size_t prefix = prefixLength(token);
  if (prefix) {
    std::optional<std::uint32_t> value = parseNumber<std::uint32_t>(token.substr(prefix), 16);
    if (!value || (dump.style.unit == 1 && *value > 0xFF))
      return false;
    for (unsigned byte = dump.style.unit; byte-- > 0;)
      dump.bytes += static_cast<char>(*value >> (8 * byte));
    return true;
  }
  for (; token.size() >= 2; token.remove_prefix(2)) {
    std::optional<std::uint8_t> value = parseNumber<std::uint8_t>(token.substr(0, 2), 16);
    if (!value)
      return false;
    dump.bytes += static_cast<char>(*value);
  }
  return token.empty();
}

/// Takes the tokens that hold the magic number.
std::optional<HexDump> takeStart(std::string_view &text) {
  text = withoutByteOrderMark(text);
  HexDump dump{};
  while (dump.bytes.size() < 4) {
    const std::string_view token = takeToken(text);
    if (dump.bytes.empty())
      dump.style.unit = token.size() - prefixLength(token) > 2 ? 4U : 1U;
    if (token.empty() || !appendBytes(dump, token))
      return std::nullopt;
  }
  if (!dump.bytes.starts_with("\x07\x23\x02\x03") && !dump.bytes.starts_with("\x03\x02\x23\x07"))
    return std::nullopt;
  return dump;
}

} // namespace

std::size_t commentLength(std::string_view text) {
  if (text.starts_with("//"))
    return std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
  if (text.starts_with("/*"))
    return std::min(text.size() - 2, text.find("*/", 2)) + 2;
  return 0;
}

bool isHexDump(std::string_view text) { return takeStart(text).has_value(); }

std::optional<HexDump> readHexDump(std::string_view text) {
  const std::string_view whole = text;
  std::optional<HexDump> dump = takeStart(text);
  if (!dump)
    return std::nullopt;
  dump->style.byteOrderMark = whole.substr(0, whole.size() - withoutByteOrderMark(whole).size());
  dump->style.lineEnd = lineEndOf(whole);
  for (std::string_view token = takeToken(text); !token.empty(); token = takeToken(text))
    if (!appendBytes(*dump, token))
      fail("the hex dump holds ", quote(token), ", which is not a hexadecimal ",
           dump->style.unit == 1 ? "byte" : "word");
  return dump;
}

std::string writeHexDump(std::string_view bytes, const HexStyle &style) {
  const unsigned unit = style.unit;
  const std::size_t bytesPerLine = unit == 1 ? 16 : 32;
  std::string text = style.byteOrderMark;
  std::uint32_t value = 0;
  for (std::size_t done = 1; done <= bytes.size(); ++done) {
    value = (value << 8) | static_cast<std::uint8_t>(bytes[done - 1]);
    if (done % unit != 0)
      continue;
    text += hex(value, std::size_t{2} * unit);
    text += ',';
    text += done % bytesPerLine == 0 || done == bytes.size() ? style.lineEnd : " ";
    value = 0;
  }
  return text;
}

} // namespace spirv_legal
