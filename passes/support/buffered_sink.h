#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>
#include <utility>

namespace spirv_legal {

/// Gathers small pieces of text into fewer calls of a sink. It takes no memory until it is used.
class BufferedSink {
public:
  using Sink = std::function<void(std::string_view)>;

  explicit BufferedSink(Sink sink) : sink_(std::move(sink)) {}

  /// The place for the next `size` characters, which the caller must fill.
  char *extend(std::size_t size) {
    if (size > static_cast<std::size_t>(end_ - next_)) [[unlikely]]
      makeRoom(size);
    return std::exchange(next_, next_ + size);
  }

  void write(std::string_view text) { std::copy_n(text.data(), text.size(), extend(text.size())); }

  void flush() {
    if (next_ != held_.get())
      sink_({held_.get(), std::exchange(next_, held_.get())});
  }

private:
  [[gnu::noinline]] void makeRoom(std::size_t size) {
    constexpr std::size_t kUsualCapacity = std::size_t{64} << 10;
    flush();
    if (size <= static_cast<std::size_t>(end_ - next_))
      return;
    const std::size_t capacity = std::max(size, kUsualCapacity);
    held_ = std::make_unique_for_overwrite<char[]>(capacity);
    next_ = held_.get();
    end_ = next_ + capacity;
  }

  Sink sink_;
  std::unique_ptr<char[]> held_;
  char *next_ = nullptr, *end_ = nullptr;
};

} // namespace spirv_legal
