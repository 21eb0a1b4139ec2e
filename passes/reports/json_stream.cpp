#include "reports/json_stream.h"

#include "support/text.h"

#include <utility>

namespace spirv_legal {

void JsonStream::add(std::string_view key, const OrderedJson &value) {
  startValue(key);
  const std::string text = writeJson(value);
  // Strings hold no raw line breaks, so each one is part of the layout.
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = text.find('\n', begin);
    if (begin)
      startLine();
    out_.write(std::string_view(text).substr(begin, end - begin));
    begin = end + 1;
  }
}

void JsonStream::close() {
  const char closer = closers_.back();
  closers_.pop_back();
  if (!std::exchange(isInnermostEmpty_, false))
    startLine();
  out_.write({&closer, 1});
}

void JsonStream::finish() {
  while (!closers_.empty())
    close();
  out_.write("\n");
  out_.flush();
}

void JsonStream::open(std::string_view key, std::string_view opener, char closer) {
  startValue(key);
  out_.write(opener);
  closers_ += closer;
  isInnermostEmpty_ = true;
}

void JsonStream::startValue(std::string_view key) {
  if (!std::exchange(isInnermostEmpty_, false))
    out_.write(",");
  if (!closers_.empty())
    startLine();
  if (!key.empty())
    out_.write(concat("\"", key, "\": "));
}

void JsonStream::startLine() {
  out_.write("\n");
  for (std::size_t depth = 0; depth < closers_.size(); ++depth)
    out_.write("  ");
}

} // namespace spirv_legal
