#include "targets/json.h"

#include "spirv-legal/catalog.h"
#include "support/text.h"

#include <algorithm>
#include <cctype>
#include <limits>
#include <rapidjson/encodedstream.h>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

namespace spirv_legal {
namespace {

constexpr std::size_t kMaxJsonDepth = 64;
constexpr std::size_t kMaxShownLength = 80;

[[noreturn]] void failAfter(std::string_view before, std::string_view cause) {
  const std::size_t lineStart = before.rfind('\n') + 1;
  fail("not valid JSON: parse error at line ", std::ranges::count(before, '\n') + 1, ", column ",
       before.size() - lineStart + 1, ": ", cause);
}

bool isPlainAscii(std::string_view bytes) {
  unsigned char bits = 0;
  for (const unsigned char byte : bytes)
    bits |= byte | (byte - 1);
  return bits < 0x80;
}

/// Checks the encoding here, since the parser is several times as slow when it does.
std::string asUtf8(std::string bytes) {
  if (isPlainAscii(bytes))
    return bytes;
  rapidjson::StringBuffer decoded;
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(memory);
  using Transcoder = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
  while (input.Peek() != 0)
    if (!Transcoder::Transcode(input, decoded))
      failAfter({decoded.GetString(), decoded.GetSize()},
                input.GetType() == rapidjson::kUTF8 ? "invalid UTF-8" : "invalid Unicode");
  if (memory.Tell() < bytes.size())
    failAfter({decoded.GetString(), decoded.GetSize()}, "a null character");
  return {decoded.GetString(), decoded.GetSize()};
}

using AsciiWriter =
    rapidjson::Writer<rapidjson::StringBuffer, rapidjson::UTF8<>, rapidjson::ASCII<>>;

void write(AsciiWriter &writer, const Json &value) {
  if (value.isObject()) {
    writer.StartObject();
    for (const Json &member : value.members()) {
      writer.Key(member.key().data(), member.key().size());
      write(writer, member);
    }
    writer.EndObject();
  } else if (value.isArray()) {
    writer.StartArray();
    for (const Json &element : value.elements())
      write(writer, element);
    writer.EndArray();
  } else if (value.isString()) {
    writer.String(value.text().data(), value.text().size());
  } else if (value.isBoolean()) {
    writer.Bool(value.isTrue());
  } else if (const auto whole = value.wholeNumber()) {
    writer.Uint64(*whole);
  } else if (const auto integer = value.integer(); integer && *integer < 0) {
    writer.Int64(*integer);
  } else if (const auto number = value.number()) {
    writer.Double(*number);
  } else {
    writer.Null();
  }
}

} // namespace

/// Takes the parser's events. RapidJSON's own tree finds a key in linear time, and asserts types.
class JsonBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonBuilder> {
public:
  explicit JsonBuilder(JsonDocument &document) : document_(document) {}

  // NOLINTBEGIN(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)
  bool Null() { return add(std::monostate()); }
  bool Bool(bool value) { return add(value); }
  bool Int(int value) { return Int64(value); }
  bool Uint(unsigned value) { return Uint64(value); }
  bool Int64(std::int64_t value) { return value < 0 ? add(value) : Uint64(value); }
  bool Uint64(std::uint64_t value) { return add(value); }
  bool Double(double value) { return add(value); }
  bool String(const char *text, unsigned size, bool /*copy*/) {
    return add(std::string_view(text, size));
  }
  bool Key(const char *text, unsigned size, bool /*copy*/) {
    key_ = {text, size};
    return true;
  }
  bool StartObject() { return open(); }
  bool StartArray() { return open(); }
  bool EndObject(unsigned /*count*/) { return close<Json::Object>(); }
  bool EndArray(unsigned /*count*/) { return close<Json::Array>(); }
  // NOLINTEND(readability-identifier-naming, bugprone-derived-method-shadowing-base-method)

private:
  struct Container {
    std::string_view key;
    /// In pending_.
    std::size_t firstChild;
  };

  template <typename Type> bool add(Type value) {
    if (unreadDepth_ > 0)
      return true;
    (open_.empty() ? document_.root_ : pending_.emplace_back()) = Json(key_, value);
    key_ = {};
    return true;
  }

  [[nodiscard]] bool startsUnreadTable() const {
    return open_.size() == 3 && open_[1].key == "capabilities" &&
           (key_ == "formats" || key_ == "queueFamiliesProperties");
  }

  bool open() {
    if (open_.size() + unreadDepth_ == kMaxJsonDepth)
      fail("the JSON is nested deeper than the limit of ", kMaxJsonDepth);
    if (unreadDepth_ > 0 || startsUnreadTable())
      ++unreadDepth_;
    else
      open_.push_back({key_, pending_.size()});
    key_ = {};
    return true;
  }

  template <typename Type> bool close() {
    if (unreadDepth_ > 0) {
      --unreadDepth_;
      return true;
    }
    const auto first = pending_.begin() + static_cast<std::ptrdiff_t>(open_.back().firstChild);
    std::vector<Json> &children = document_.containers_.emplace_back(first, pending_.end());
    pending_.erase(first, pending_.end());
    if constexpr (std::is_same_v<Type, Json::Object>)
      sortMembers(children);
    key_ = open_.back().key;
    open_.pop_back();
    return add(Type{children.data(), children.size()});
  }

  void sortMembers(std::vector<Json> &members) {
    // Keys point into the text, so of two equal ones the later comes first, and is kept.
    std::ranges::sort(members, [](const Json &one, const Json &other) {
      const int order = one.key().compare(other.key());
      return order != 0 ? order < 0 : one.key().data() > other.key().data();
    });
    const auto repeated = std::ranges::adjacent_find(members, {}, &Json::key);
    if (repeated == members.end())
      return;
    if (!document_.repeatedKey_)
      document_.repeatedKey_ = repeated->key();
    members.erase(std::ranges::unique(members, {}, &Json::key).begin(), members.end());
  }

  JsonDocument &document_;
  std::string_view key_;
  std::vector<Container> open_;
  /// The children of the open containers.
  std::vector<Json> pending_;
  std::size_t unreadDepth_ = 0;
};

JsonDocument::JsonDocument(std::string bytes) {
  if (bytes.size() > Catalog::kMaxFileBytes)
    fail("the file is larger than the limit of ", Catalog::kMaxFileBytes >> 20, " MiB");
  text_ = asUtf8(std::move(bytes));
  // Parsing in place turns an escape into a line break, which would misplace an error.
  const std::string original = text_.find('\\') == std::string::npos ? "" : text_;
  text_.append(Catalog::kSpareBytes, '\0');
  JsonBuilder builder(*this);
  rapidjson::InsituStringStream stream(text_.data());
  const rapidjson::ParseResult result =
      rapidjson::Reader().Parse<rapidjson::kParseInsituFlag>(stream, builder);
  if (!result.IsError())
    return;
  std::string cause = rapidjson::GetParseError_En(result.Code());
  cause.front() = static_cast<char>(std::tolower(cause.front()));
  if (cause.ends_with('.'))
    cause.pop_back();
  failAfter(std::string_view(original.empty() ? text_ : original).substr(0, result.Offset()),
            cause);
}

std::optional<double> Json::number() const {
  if (const auto *whole = std::get_if<std::uint64_t>(&value_))
    return static_cast<double>(*whole);
  if (const auto *negative = std::get_if<std::int64_t>(&value_))
    return static_cast<double>(*negative);
  return holds<double>() ? std::optional(std::get<double>(value_)) : std::nullopt;
}

std::optional<std::uint64_t> Json::wholeNumber() const {
  if (const auto *whole = std::get_if<std::uint64_t>(&value_))
    return *whole;
  const double real = number().value_or(-1);
  if (0 <= real && real < 0x1p53 && real == static_cast<double>(static_cast<std::int64_t>(real)))
    return static_cast<std::uint64_t>(real);
  return std::nullopt;
}

std::optional<std::int64_t> Json::integer() const {
  if (const auto *negative = std::get_if<std::int64_t>(&value_))
    return *negative;
  const std::optional<double> real = number();
  if (!real)
    return std::nullopt;
  if (*real >= 0x1p63)
    return std::numeric_limits<std::int64_t>::max();
  const auto size = *real < 0 ? Json({}, -*real).wholeNumber() : wholeNumber();
  if (!size)
    return std::nullopt;
  return static_cast<std::int64_t>(*size) * (*real < 0 ? -1 : 1);
}

const Json *Json::find(std::string_view key) const {
  const std::span<const Json> all = members();
  const auto found = std::ranges::lower_bound(all, key, {}, &Json::key);
  return found != all.end() && found->key() == key ? &*found : nullptr;
}

const Json &Json::operator[](std::string_view key) const {
  static const Json kNull;
  const Json *member = find(key);
  return member ? *member : kNull;
}

bool Json::operator==(const Json &other) const {
  if (holds<std::uint64_t>() && other.holds<std::uint64_t>())
    return wholeNumber() == other.wholeNumber();
  if (number() || other.number())
    return number() == other.number();
  return value_.index() == other.value_.index() && isTrue() == other.isTrue() &&
         text() == other.text() && std::ranges::equal(elements(), other.elements()) &&
         std::ranges::equal(members(), other.members(), {}, &Json::key, &Json::key) &&
         std::ranges::equal(members(), other.members());
}

std::string shown(const Json &value) {
  rapidjson::StringBuffer buffer;
  AsciiWriter writer(buffer);
  write(writer, value);
  return {buffer.GetString(), std::min(buffer.GetSize(), kMaxShownLength)};
}

void expectKey(bool fits, std::string_view path, std::string_view expected, const Json &value) {
  if (!fits)
    fail("the key '", path, "' must be ", expected,
         value.isNull() ? ", but has no value" : ", not " + shown(value));
}

std::string nameForDevice(std::string_view deviceName) {
  std::string name;
  for (unsigned char letter : deviceName)
    if (letter < 0x80 && std::isalnum(letter))
      name += static_cast<char>(std::tolower(letter));
    else if (!name.empty() && name.back() != '-')
      name += '-';
  if (name.ends_with('-'))
    name.pop_back();
  return name.empty() ? "device" : name;
}

} // namespace spirv_legal
