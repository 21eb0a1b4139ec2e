#pragma once

#include "reports/buffered_sink.h"
#include "support/json_writer.h"

namespace spirv_legal {

/// Writes one JSON document a value at a time, laid out as writeJson() would. A key is a literal
/// that needs no escapes; it is empty for an array's element and for the root.
class JsonStream {
public:
  explicit JsonStream(TextSink sink) : out_(std::move(sink)) {}

  void openObject(std::string_view key = {}) { open(key, "{", '}'); }
  void openArray(std::string_view key) { open(key, "[", ']'); }
  void add(std::string_view key, const OrderedJson &value);
  void add(const OrderedJson &element) { add({}, element); }
  /// Ends the innermost object or array.
  void close();
  /// Ends all that are open, and passes on what is left.
  void finish();

private:
  void open(std::string_view key, std::string_view opener, char closer);
  void startValue(std::string_view key);
  void startLine();

  BufferedSink out_;
  std::string closers_;
  bool isInnermostEmpty_ = true;
};

} // namespace spirv_legal
