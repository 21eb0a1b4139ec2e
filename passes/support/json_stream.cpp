#include "support/json_stream.h"

#include "support/buffered_sink.h"

#include <rapidjson/prettywriter.h>

#include <cmath>
#include <utility>

namespace spirv_legal {
namespace {

// NOLINTBEGIN(readability-identifier-naming): RapidJSON names what an output stream has.
struct Output {
  using Ch = char;

  /// RapidJSON doesn't escape DEL, which can only be in a string.
  void Put(char letter) {
    if (letter == '\x7F')
      buffer.write("\\u007F");
    else
      *buffer.extend(1) = letter;
  }
  void Flush() {}

  BufferedSink buffer;
};

/// RapidJSON's encodings find this only in the stream's own namespace.
void PutUnsafe(Output &out, char letter) { out.Put(letter); }

/// Takes the place of RapidJSON's own, which would indent a space at a time.
void PutN(Output &out, char letter, std::size_t count) {
  std::fill_n(out.buffer.extend(count), count, letter);
}
// NOLINTEND(readability-identifier-naming)

std::string withValidUtf8(std::string_view text) {
  std::string valid;
  valid.reserve(text.size());
  while (!text.empty()) {
    const auto [point, length] = firstCharacterOf(text);
    valid += point ? text.substr(0, length) : "\xEF\xBF\xBD";
    text.remove_prefix(length);
  }
  return valid;
}

} // namespace

class JsonStream::Writer
    : public rapidjson::PrettyWriter<Output, rapidjson::UTF8<>, rapidjson::ASCII<>> {
public:
  explicit Writer(BufferedSink::Sink sink) : output_{BufferedSink(std::move(sink))} {
    Reset(output_);
    SetIndent(' ', 2);
  }

  /// String() for text that needs no escapes, copied whole.
  void plainString(std::string_view text) {
    PrettyPrefix(rapidjson::kStringType);
    char *place = output_.buffer.extend(text.size() + 2);
    *place = '"';
    *std::copy_n(text.data(), text.size(), place + 1) = '"';
  }

  void close() {
    if (level_stack_.Top<Level>()->inArray)
      EndArray();
    else
      EndObject();
  }

  void finish() {
    while (!IsComplete())
      close();
    output_.Put('\n');
    output_.buffer.flush();
  }

private:
  Output output_;
};

JsonStream::JsonStream(std::function<void(std::string_view)> sink)
    : writer_(std::make_unique<Writer>(std::move(sink))) {}

JsonStream::~JsonStream() = default;

JsonStream &JsonStream::key(std::string_view name) {
  addString(name);
  return *this;
}

JsonStream &JsonStream::plainKey(Literal name) {
  writer_->plainString(name.text);
  return *this;
}

void JsonStream::openObject() { writer_->StartObject(); }
void JsonStream::openArray() { writer_->StartArray(); }
void JsonStream::close() { writer_->close(); }
void JsonStream::finish() { writer_->finish(); }

void JsonStream::addString(std::string_view text) {
  if (needsNoEscapes(text))
    return writer_->plainString(text);
  const std::string valid = withValidUtf8(text);
  writer_->String(valid.data(), static_cast<rapidjson::SizeType>(valid.size()));
}

void JsonStream::addBoolean(bool value) { writer_->Bool(value); }
void JsonStream::addNumber(std::int64_t value) { writer_->Int64(value); }
void JsonStream::addNumber(std::uint64_t value) { writer_->Uint64(value); }

void JsonStream::addNumber(double value) {
  if (std::isfinite(value))
    writer_->Double(value);
  else
    writer_->Null();
}

} // namespace spirv_legal
