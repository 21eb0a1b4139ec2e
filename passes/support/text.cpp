#include "support/text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <clocale>
#include <cstdlib>
#include <numeric>
#include <span>

namespace spirv_legal {
namespace {

constexpr std::size_t kLongestQuote = 120;

bool sameLetter(unsigned char left, unsigned char right) {
  return std::tolower(left) == std::tolower(right);
}

std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      std::size_t substituted = diagonal + (sameLetter(letter, to[i - 1]) ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({substituted, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

} // namespace

/// std::from_chars() would make every run of the tool load libm.
std::optional<double> parseReal(std::string_view text) {
  static const locale_t kPlainLocale = newlocale(LC_ALL_MASK, "C", nullptr);
  const std::string terminated(text);
  char *end = nullptr;
  errno = 0;
  const double value = strtod_l(terminated.c_str(), &end, kPlainLocale);
  if (text.empty() || std::isspace(static_cast<unsigned char>(text[0])) || errno ||
      end != terminated.c_str() + text.size())
    return std::nullopt;
  return value;
}

std::string listOf(const std::vector<std::string> &items, std::string_view conjunction) {
  if (items.size() < 2)
    return join(items);
  return concat(join(std::span(items).first(items.size() - 1)), " ", conjunction, " ",
                items.back());
}

std::string counted(std::size_t count, std::string_view noun) {
  return concat(count, " ", noun, count == 1 ? "" : "s");
}

std::string quote(std::string_view text) {
  return concat("'", text.substr(0, kLongestQuote), text.size() > kLongestQuote ? "...'" : "'");
}

std::string hex(std::uint64_t value, std::size_t leastDigits) {
  std::array<char, 16> buffer{};
  std::string digits(buffer.data(),
                     std::to_chars(buffer.data(), buffer.data() + buffer.size(), value, 16).ptr);
  return "0x" + std::string(leastDigits - std::min(leastDigits, digits.size()), '0') + digits;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    fields.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  fields.push_back(text);
  return fields;
}

std::string_view withoutByteOrderMark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string suggestion(std::string_view name, const std::vector<std::string_view> &candidates) {
  if (name.size() > kLongestQuote)
    return {};
  std::string_view nearest;
  std::size_t least = (name.size() / 2) + 1;
  for (std::string_view candidate : candidates)
    if (std::size_t distance = editDistance(name, candidate); distance < least) {
      least = distance;
      nearest = candidate;
    }
  return nearest.empty() ? "" : concat("; did you mean ", quote(nearest), "?");
}

} // namespace spirv_legal
