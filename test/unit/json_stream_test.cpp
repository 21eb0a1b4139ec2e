#include "support/json_stream.h"
#include "unit/json.h"

#include <gtest/gtest.h>

#include <limits>
#include <vector>

namespace spirv_legal::testing {
namespace {

template <typename Value> std::string written(const Value &value) {
  std::string text;
  JsonStream out([&](std::string_view piece) { text += piece; });
  out.add(value);
  out.finish();
  return text;
}

TEST(JsonStream, WritesEachAsciiCharacterAsRapidJsonDoes) {
  for (char letter = 0; letter < '\x7F'; ++letter)
    for (std::size_t before : {0U, 15U, 40U}) {
      const std::string text = std::string(before, 'a') + letter + "z";
      EXPECT_EQ(written(text), indentedJson(rapidjson::Value(rapidjson::StringRef(text))));
    }
}

TEST(JsonStream, EscapesAllButPrintableAscii) {
  EXPECT_EQ(written("\x7F\xC3\xBC\xF0\x9F\x98\x80"), "\"\\u007F\\u00FC\\uD83D\\uDE00\"\n");
  EXPECT_EQ(jsonObject([](JsonStream &out) { out.key("\x7F\xFF\"").add(true); }),
            "{\n  \"\\u007F\\uFFFD\\\"\": true\n}\n");
}

TEST(JsonStream, ReplacesEachLongestStartOfAnInvalidCharacter) {
  for (const auto &[bytes, replacements] : {std::pair("\x80", 1),
                                            {"\xC0\xAF", 2},
                                            {"\xE0\x9F\xBF", 3},
                                            {"\xED\xA0\x80", 3},
                                            {"\xF0\x8F\xBF\xBF", 4},
                                            {"\xF4\x90\x80\x80", 4},
                                            {"\xE2\x82", 1},
                                            {"\xF0\x9F\x98", 1}}) {
    std::string expected = "\"";
    for (int i = 0; i < replacements; ++i)
      expected += "\\uFFFD";
    EXPECT_EQ(written(bytes), expected + "\"\n");
    EXPECT_EQ(written(std::string(bytes) + "z"), expected + "z\"\n");
  }
}

TEST(JsonStream, KeepsNumbersWhole) {
  EXPECT_EQ(written(std::numeric_limits<std::uint64_t>::max()), "18446744073709551615\n");
  EXPECT_EQ(written(std::numeric_limits<std::int64_t>::min()), "-9223372036854775808\n");
  EXPECT_EQ(written(0.125F), "0.125\n");
  EXPECT_EQ(written(std::numeric_limits<float>::infinity()), "null\n");
}

TEST(JsonStream, WritesAStringThatIsLongerThanItsBuffer) {
  const std::string large(100'000, 'x');
  EXPECT_EQ(written(std::vector<std::string>{"a", large, "b"}),
            "[\n  \"a\",\n  \"" + large + "\",\n  \"b\"\n]\n");
}

} // namespace
} // namespace spirv_legal::testing
