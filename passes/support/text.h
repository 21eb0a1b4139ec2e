// Building messages and taking short strings apart.
#pragma once

#include "spirv-legal/error.h"

#include <charconv>
#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace spirv_legal {

inline void appendPart(std::string &out, std::string_view part) { out += part; }
template <std::integral Number> void appendPart(std::string &out, Number part) {
  out += std::to_string(part);
}

template <typename... Parts> std::string concat(const Parts &...parts) {
  std::string out;
  if constexpr ((std::convertible_to<Parts, std::string_view> && ...))
    out.reserve((std::string_view(parts).size() + ...));
  (appendPart(out, parts), ...);
  return out;
}

template <typename... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(const Parts &...parts) {
  throw Error(concat(parts...));
}

template <typename Range> std::string join(const Range &parts, std::string_view separator = ", ") {
  std::string out;
  std::string_view before;
  for (const auto &part : parts) {
    out += before;
    appendPart(out, part);
    before = separator;
  }
  return out;
}

template <typename Range, typename Name>
std::vector<std::string_view> namesIn(const Range &items, Name nameOfItem) {
  std::vector<std::string_view> names;
  names.reserve(std::size(items));
  for (const auto &item : items)
    names.emplace_back(std::invoke(nameOfItem, item));
  return names;
}

/// The whole of `text` as a number, if it is one that fits.
template <std::integral Number>
std::optional<Number> parseNumber(std::string_view text, int base = 10) {
  Number value{};
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size())
    return std::nullopt;
  return value;
}

/// The whole of `text` as a decimal or hexadecimal floating-point number, if it is one in range.
std::optional<double> parseReal(std::string_view text);

/// "a, b and c".
std::string listOf(const std::vector<std::string> &items, std::string_view conjunction = "and");
/// "1 use", "2 uses".
std::string counted(std::size_t count, std::string_view noun);
/// In single quotes, and cut short if it is too long for a message.
std::string quote(std::string_view text);
std::string hex(std::uint64_t value, std::size_t leastDigits = 1);
/// Keeps empty fields.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view withoutByteOrderMark(std::string_view text);
/// "; did you mean 'x'?", or nothing when no candidate is near.
std::string suggestion(std::string_view name, const std::vector<std::string_view> &candidates);

} // namespace spirv_legal
