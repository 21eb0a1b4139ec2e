#pragma once

#include "support/utf8.h"

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <ranges>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace spirv_legal {

/// Writes one indented JSON document, a value at a time. It is in ASCII, so that it is safe on a
/// terminal, and invalid UTF-8 becomes U+FFFD.
class JsonStream {
public:
  /// A key that the compiler has found to need no escapes. Any other goes through key().
  struct Literal {
    consteval Literal(const char *key) : text(key) { // NOLINT(*-explicit-*)
      if (!needsNoEscapes(text))
        throw std::invalid_argument("the key needs escapes");
    }
    std::string_view text;
  };

  explicit JsonStream(std::function<void(std::string_view piece)> sink);
  ~JsonStream();

  /// Names the value, object or array that comes next.
  JsonStream &key(std::string_view name);

  void openObject();
  void openArray();
  void openObject(Literal name) { plainKey(name).openObject(); }
  void openArray(Literal name) { plainKey(name).openArray(); }
  /// Ends the innermost object or array.
  void close();
  /// Ends all that are open, and passes on what is left.
  void finish();

  /// Takes a string, a Boolean, a number, or a range of these.
  template <typename Value> void add(const Value &value) {
    if constexpr (std::convertible_to<Value, std::string_view>) {
      addString(value);
    } else if constexpr (std::ranges::range<Value>) {
      openArray();
      for (const auto &element : value)
        add(element);
      close();
    } else if constexpr (std::same_as<Value, bool>) {
      addBoolean(value);
    } else if constexpr (std::floating_point<Value>) {
      addNumber(double{value});
    } else {
      addNumber(std::conditional_t<std::is_signed_v<Value>, std::int64_t, std::uint64_t>{value});
    }
  }
  template <typename Value> void add(Literal name, const Value &value) {
    plainKey(name).add(value);
  }

  /// An array with an object for each item, whose members `addMembers(stream, item)` writes.
  template <typename Items, typename AddMembers>
  void addObjects(Literal name, const Items &items, const AddMembers &addMembers) {
    openArray(name);
    for (const auto &item : items) {
      openObject();
      addMembers(*this, item);
      close();
    }
    close();
  }

private:
  static constexpr bool needsNoEscapes(std::string_view text) {
    return allLetters(text, [](char letter) {
      return isPrintableAscii(letter) && letter != '"' && letter != '\\';
    });
  }

  JsonStream &plainKey(Literal name);
  void addString(std::string_view text);
  void addBoolean(bool value);
  void addNumber(std::int64_t value);
  void addNumber(std::uint64_t value);
  /// Null if it isn't finite.
  void addNumber(double value);

  class Writer;
  std::unique_ptr<Writer> writer_;
};

/// The object whose members `addMembers(stream)` writes, as a whole document.
template <typename AddMembers> std::string jsonObject(const AddMembers &addMembers) {
  std::string text;
  JsonStream out([&](std::string_view piece) { text += piece; });
  out.openObject();
  addMembers(out);
  out.finish();
  return text;
}

} // namespace spirv_legal
