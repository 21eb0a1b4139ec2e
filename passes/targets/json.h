// Reads users' JSON. Only json.cpp sees the parser.
#pragma once

#include "spirv-legal/target.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace spirv_legal {

/// A value in a JsonDocument, which must outlive it. Every function takes a value of any type.
class Json {
public:
  Json() = default;

  [[nodiscard]] bool isNull() const { return holds<std::monostate>(); }
  [[nodiscard]] bool isBoolean() const { return holds<bool>(); }
  [[nodiscard]] bool isString() const { return holds<std::string_view>(); }
  [[nodiscard]] bool isArray() const { return holds<Array>(); }
  [[nodiscard]] bool isObject() const { return holds<Object>(); }
  [[nodiscard]] bool isTrue() const { return isBoolean() && std::get<bool>(value_); }

  /// Empty unless it is a string.
  [[nodiscard]] std::string_view text() const {
    return isString() ? std::get<std::string_view>(value_) : std::string_view();
  }
  [[nodiscard]] std::optional<double> number() const;
  /// Takes 256.0 as well as 256, since some writers of JSON have only one kind of number.
  [[nodiscard]] std::optional<std::uint64_t> wholeNumber() const;
  /// A whole number of either sign. 2^63 and more, which mean "no limit", are cut to what fits.
  [[nodiscard]] std::optional<std::int64_t> integer() const;

  /// Empty unless it is an array.
  [[nodiscard]] std::span<const Json> elements() const {
    return isArray() ? std::span(std::get<Array>(value_).first, std::get<Array>(value_).count)
                     : std::span<const Json>();
  }
  /// An array's elements, or else the value alone unless it is null.
  [[nodiscard]] std::span<const Json> oneOrMany() const {
    return isArray() || isNull() ? elements() : std::span(this, 1);
  }
  /// Sorted by key. Empty unless it is an object.
  [[nodiscard]] std::span<const Json> members() const {
    return isObject() ? std::span(std::get<Object>(value_).first, std::get<Object>(value_).count)
                      : std::span<const Json>();
  }
  /// That of a member.
  [[nodiscard]] std::string_view key() const { return key_; }
  [[nodiscard]] bool contains(std::string_view key) const { return find(key) != nullptr; }
  /// Null unless it is an object with that key.
  [[nodiscard]] const Json &operator[](std::string_view key) const;

  /// Compares values, whatever their own keys.
  [[nodiscard]] bool operator==(const Json &other) const;

private:
  friend class JsonBuilder;
  struct Array {
    const Json *first;
    std::size_t count;
  };
  struct Object {
    const Json *first;
    std::size_t count;
  };
  /// Only a negative number is an int64_t.
  using Value = std::variant<std::monostate, bool, std::uint64_t, std::int64_t, double,
                             std::string_view, Array, Object>;

  Json(std::string_view key, Value value) : key_(key), value_(value) {}
  template <typename Type> [[nodiscard]] bool holds() const {
    return std::holds_alternative<Type>(value_);
  }
  [[nodiscard]] const Json *find(std::string_view key) const;

  std::string_view key_;
  Value value_;
};

/// A parsed file. The tables of formats and queue families that make up most of a Vulkan Profiles
/// file are checked for syntax, and left out.
class JsonDocument {
public:
  /// Takes UTF-8 or UTF-16, with or without a byte-order mark. Throws Error.
  explicit JsonDocument(std::string bytes);
  JsonDocument(const JsonDocument &) = delete;
  JsonDocument &operator=(const JsonDocument &) = delete;

  [[nodiscard]] const Json &root() const { return root_; }
  /// A key that some object repeats. The object holds only its last value.
  [[nodiscard]] std::optional<std::string_view> repeatedKey() const { return repeatedKey_; }

private:
  friend class JsonBuilder;
  /// The strings point into it.
  std::string text_;
  std::vector<std::vector<Json>> containers_;
  Json root_;
  std::optional<std::string_view> repeatedKey_;
};

/// For a message, cut short if it is long.
std::string shown(const Json &value);

/// Fails with the key's path unless the value fits.
void expectKey(bool fits, std::string_view path, std::string_view expected, const Json &value);

/// Lower case, with a dash for each run of other characters, so that it fits in a target ID.
std::string nameForDevice(std::string_view deviceName);

} // namespace spirv_legal
