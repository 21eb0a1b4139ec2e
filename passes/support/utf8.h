#pragma once

#include <bit>
#include <cstddef>
#include <optional>
#include <string_view>

namespace spirv_legal {

/// From the space to the tilde.
constexpr bool isPrintableAscii(char letter) { return ' ' <= letter && letter <= '~'; }

/// Like std::ranges::all_of, but it never stops early, which lets the compiler vectorize it.
template <typename Test> constexpr bool allLetters(std::string_view text, Test test) {
  unsigned char failed = 0;
  for (char letter : text)
    failed |= static_cast<unsigned char>(!test(letter));
  return failed == 0;
}

struct Utf8Character {
  /// None if the bytes are invalid.
  std::optional<char32_t> point;
  /// Of invalid bytes, as many as could start a character, and at least one.
  std::size_t length;
};

/// `text` must not be empty.
inline Utf8Character firstCharacterOf(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80)
    return {lead, 1};
  if (lead < 0xC2 || lead > 0xF4)
    return {std::nullopt, 1};
  // The second byte's range rules out overlong forms, surrogates and what lies past U+10FFFF.
  unsigned least = 0x80;
  unsigned most = 0xBF;
  switch (lead) {
  case 0xE0: least = 0xA0; break;
  case 0xED: most = 0x9F; break;
  case 0xF0: least = 0x90; break;
  case 0xF4: most = 0x8F; break;
  default: break;
  }
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  char32_t point = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i, least = 0x80, most = 0xBF) {
    const unsigned next = i < text.size() ? static_cast<unsigned char>(text[i]) : 0U;
    if (next < least || next > most)
      return {std::nullopt, i};
    point = (point << 6) | (next & 0x3FU);
  }
  return {point, length};
}

} // namespace spirv_legal
