// Looking into the JSON that the library writes.
#pragma once

#include <rapidjson/document.h>
#include <rapidjson/pointer.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

#include <stdexcept>
#include <string>

namespace spirv_legal::testing {

inline rapidjson::Document parsedJson(const std::string &text) {
  rapidjson::Document document;
  if (document.Parse<rapidjson::kParseValidateEncodingFlag>(text).HasParseError())
    throw std::runtime_error("not JSON: " + text);
  return document;
}

inline std::string compactJson(const rapidjson::Value &value) {
  rapidjson::StringBuffer text;
  rapidjson::Writer<rapidjson::StringBuffer> writer(text);
  value.Accept(writer);
  return text.GetString();
}

/// As RapidJSON writes it by itself, in ASCII.
inline std::string indentedJson(const rapidjson::Value &value) {
  rapidjson::StringBuffer text;
  rapidjson::PrettyWriter<rapidjson::StringBuffer, rapidjson::UTF8<>, rapidjson::ASCII<>> writer(
      text);
  writer.SetIndent(' ', 2);
  value.Accept(writer);
  return std::string(text.GetString()) + "\n";
}

/// The string that a JSON pointer names, or any other value as compact JSON. Throws if it is
/// absent.
inline std::string jsonAt(const std::string &text, const std::string &pointer) {
  const rapidjson::Document document = parsedJson(text);
  const rapidjson::Value *value = rapidjson::Pointer(pointer).Get(document);
  if (!value)
    throw std::runtime_error("nothing is at " + pointer + " in " + text);
  return value->IsString() ? std::string(value->GetString(), value->GetStringLength())
                           : compactJson(*value);
}

} // namespace spirv_legal::testing
