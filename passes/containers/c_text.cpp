// Reads the arrays that build systems turn modules into.
#include "containers/embedded.h"
#include "containers/embedded_tokens.h"
#include "formats/hex.h"
#include "support/text.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace spirv_legal::containers {
namespace {

using Kind = Token::Kind;

constexpr std::size_t kHeaderBytes = 20;

bool startsAsModule(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

/// The numbers of one initializer. Negative ones are sign-extended.
class Elements {
public:
  static bool fits(std::uint64_t value, unsigned width) {
    return width == 8 || value >> (8 * width) == 0 || ~value >> ((8 * width) - 1) == 0;
  }

  /// False if it is too wide for an array that started with the magic number.
  bool add(std::uint64_t value) {
    if (isModule_) {
      append(value);
      return fits(value, width_);
    }
    values_.push_back(value);
    while (!fits(value, width_))
      width_ *= 2;
    if (values_.size() <= 4)
      isModule_ = startsAsModule(packed());
    return true;
  }

  [[nodiscard]] bool isModule() const { return isModule_; }
  [[nodiscard]] bool empty() const { return values_.empty(); }
  [[nodiscard]] unsigned width() const { return width_; }
  std::string takeBytes() { return isModule_ ? std::move(bytes_) : packed(); }

private:
  void append(std::uint64_t value) {
    for (unsigned byte = 0; byte < width_; ++byte)
      bytes_ += static_cast<char>(value >> (8 * byte));
  }

  std::string packed() {
    bytes_.clear();
    for (const std::uint64_t value : values_)
      append(value);
    return bytes_;
  }

  /// Only those before the magic number has settled the width.
  std::vector<std::uint64_t> values_;
  std::string bytes_;
  unsigned width_ = 1;
  bool isModule_ = false;
};

/// A literal with its sign and casts: `-3`, `(char)0x03`, `std::byte{3}`, `UINT32_C(7)`.
std::optional<std::uint64_t> takeElement(Tokens &tokens) {
  bool isNegative = false;
  bool isBraced = false;
  std::size_t parentheses = 0;
  for (bool afterName = false;; tokens.take()) {
    const Token &token = tokens.next();
    if (token.is('('))
      ++parentheses;
    else if (token.is(')') && afterName && parentheses > 0)
      --parentheses;
    else if (token.is('{') && afterName && !isBraced)
      isBraced = true;
    else if (token.is('-') && !afterName)
      isNegative = !isNegative;
    else if (token.kind != Kind::Name && !token.is(':') && !token.is('<') && !token.is('>')) {
      if (afterName)
        return std::nullopt;
      break;
    }
    afterName = token.kind == Kind::Name || token.is('>');
  }
  const std::optional<std::uint64_t> value = tokens.next().value();
  if (!value)
    return std::nullopt;
  tokens.take();
  while (parentheses > 0 && tokens.take(')'))
    --parentheses;
  if (parentheses > 0 || (isBraced && !tokens.take('}')))
    return std::nullopt;
  return isNegative ? 0 - *value : *value;
}

/// Takes numbers and their commas, and stops before whatever else comes.
Elements takeElements(Tokens &tokens) {
  Elements elements;
  do {
    Tokens ahead = tokens;
    const std::optional<std::uint64_t> value = takeElement(ahead);
    if (!value || !elements.add(*value))
      break;
    tokens = ahead;
  } while (tokens.take(','));
  return elements;
}

/// Takes the escape sequence after a backslash. A line that goes on gives no byte.
bool takeEscape(std::string_view &text, std::string &bytes) {
  const bool isHex = text.starts_with('x');
  const std::string_view digits = isHex ? text.substr(1) : text.substr(0, 3);
  const std::size_t count = std::min(
      digits.size(), digits.find_first_not_of(isHex ? "0123456789abcdefABCDEF" : "01234567"));
  const std::string_view escape = text.substr(0, std::max<std::size_t>(count + isHex, 1));
  text.remove_prefix(escape.size());
  if (escape == "\n")
    return true;
  const std::string character = concat("'\\", escape, "'");
  const std::optional<std::uint64_t> value = Token{Kind::Quoted, character}.value();
  bytes += static_cast<char>(value.value_or(0));
  return value.has_value();
}

bool isString(const Token &token) { return token.kind == Kind::Quoted && token.text[0] == '"'; }

/// False if it isn't closed, or has an escape that is no byte.
bool appendString(std::string_view literal, std::string &bytes) {
  for (literal.remove_prefix(1); !literal.empty();) {
    const char letter = literal[0];
    literal.remove_prefix(1);
    if (letter == '"')
      return true;
    if (letter != '\\')
      bytes += letter;
    else if (!takeEscape(literal, bytes))
      return false;
  }
  return false;
}

/// Follows a declaration's tokens, to know what it declares when its initializer comes.
class Declarator {
public:
  [[nodiscard]] std::string_view name() const { return name_; }

  void see(const Token &token, const Tokens &after) {
    if (token.is(';') || (depth_ == 0 && (token.is(',') || token.kind == Kind::Directive))) {
      *this = {};
    } else if (token.is('(') || token.is('[') || (token.is('{') && isSettled_)) {
      const bool isAttribute = after.next().is('[');
      isSettled_ |= token.is('[') && depth_ == 0 && !name_.empty() && !isAttribute;
      ++depth_;
    } else if (token.is(')') || token.is(']') || token.is('}')) {
      depth_ -= depth_ > 0 ? 1 : 0;
    } else if (depth_ == 0 && !isSettled_) {
      isSettled_ = token.is('=');
      if (token.kind == Kind::Name && !isCall(after))
        name_ = token.text;
    }
  }

private:
  /// `alignas(4)` is one, and `words({1, 2})` is none.
  static bool isCall(Tokens after) { return after.take('(') && !after.next().is('{'); }

  std::string_view name_;
  std::size_t depth_ = 0;
  bool isSettled_ = false;
};

struct Array {
  std::string_view name;
  std::string bytes;
  /// The bytes in each number; 0 for a string.
  unsigned width;
  /// What stands where a number or the end should, or a string that can't be read.
  std::optional<Token> flaw;
};

/// Gives each list of numbers, and each malformed list or string that starts with the magic number.
class Arrays {
public:
  explicit Arrays(std::string_view text) : tokens_(withoutByteOrderMark(text)) {}

  [[nodiscard]] const Token &nextToken() const { return tokens_.next(); }

  std::optional<Array> take() {
    // A file that is meant to be included between braces.
    if (std::exchange(isAtStart_, false) && nextToken().kind == Kind::Number) {
      Elements elements = takeElements(tokens_);
      if (!elements.isModule())
        return std::nullopt;
      return finish(std::move(elements), nextToken().kind == Kind::End);
    }
    while (nextToken().kind != Kind::End) {
      if (isString(nextToken())) {
        // The magic number alone is what a loader compares with.
        if (Array array = takeStrings();
            startsAsModule(array.bytes) && (array.flaw || array.bytes.size() > kHeaderBytes))
          return array;
        continue;
      }
      const Token token = tokens_.take();
      declarator_.see(token, tokens_);
      if (!token.is('{'))
        continue;
      Elements elements = takeElements(tokens_);
      if (elements.isModule() || (!elements.empty() && nextToken().is('}')))
        return finish(std::move(elements), nextToken().is('}'));
    }
    return std::nullopt;
  }

private:
  /// Adjacent literals are one string.
  Array takeStrings() {
    Array array{declarator_.name(), "", 0, std::nullopt};
    while (isString(nextToken()))
      if (const Token literal = tokens_.take();
          !array.flaw && !appendString(literal.text, array.bytes))
        array.flaw = literal;
    return array;
  }

  [[nodiscard]] Array finish(Elements elements, bool isClosed) const {
    return {declarator_.name(), elements.takeBytes(), elements.width(),
            isClosed ? std::nullopt : std::optional(nextToken())};
  }

  Tokens tokens_;
  Declarator declarator_;
  bool isAtStart_ = true;
};

std::string describeFlaw(const Array &array, const Token &flaw, std::string_view text) {
  const auto line = 1 + std::ranges::count(text.substr(0, flaw.text.data() - text.data()), '\n');
  const std::string start =
      concat("line ", line, ": the array", array.name.empty() ? "" : " " + quote(array.name));
  if (flaw.kind == Kind::End)
    return concat(start, " has no closing brace");
  if (array.width == 0)
    return concat(start, " holds the string ", quote(flaw.text),
                  ", which isn't closed or has an escape that is no byte");
  return concat(start, " holds ", quote(flaw.text), ", where a list of ", 8 * array.width,
                "-bit numbers should go on or end");
}

bool startsAnInstruction(std::string_view name) {
  return name.size() > 2 && name.starts_with("Op") && name[2] >= 'A' && name[2] <= 'Z';
}

} // namespace

bool isCText(std::string_view text) {
  Arrays arrays(text);
  const Token first = arrays.nextToken();
  const bool startsAsC = first.kind == Kind::Directive || first.kind == Kind::Number ||
                         first.is('{') || first.is('[') || isString(first) ||
                         (first.kind == Kind::Name && !startsAnInstruction(first.text));
  // Binary files start with letters too, as archives and bundles do.
  return startsAsC && text.substr(0, kHeadBytes).find('\0') == std::string_view::npos &&
         !isHexDump(text) && arrays.take().has_value();
}

void forEachArray(std::string_view text,
                  const std::function<void(std::string name, std::string bytes)> &visit) {
  std::string firstError;
  Arrays arrays(text);
  while (std::optional<Array> array = arrays.take()) {
    if (!array->flaw)
      visit(std::string(array->name), std::move(array->bytes));
    else if (firstError.empty())
      firstError = describeFlaw(*array, *array->flaw, text);
  }
  if (!firstError.empty())
    fail(firstError);
}

} // namespace spirv_legal::containers
