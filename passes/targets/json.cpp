#include "targets/json.h"

#include "support/text.h"

#include <cmath>
#include <set>

namespace spirv_legal {
namespace {

constexpr std::size_t kMaxJsonBytes = std::size_t{16} << 20;
constexpr std::size_t kMaxJsonDepth = 64;

/// A first pass that builds nothing. The library's own callback takes quadratic time on arrays.
struct Inspector : Json::json_sax_t {
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t & /*text*/) override { return true; }
  bool string(string_t & /*value*/) override { return true; }
  bool binary(binary_t & /*value*/) override { return true; }
  bool start_array(std::size_t size) override { return start_object(size); }
  bool end_array() override { return end_object(); }

  bool start_object(std::size_t /*size*/) override {
    if (keys.size() == kMaxJsonDepth)
      fail("the JSON is nested deeper than the limit of ", kMaxJsonDepth);
    keys.emplace_back();
    return true;
  }
  bool end_object() override {
    keys.pop_back();
    return true;
  }
  bool key(string_t &name) override {
    if (!keys.back().insert(name).second && repeatedKey.empty())
      repeatedKey = name;
    return true;
  }
  bool parse_error(std::size_t /*position*/, const std::string & /*token*/,
                   const Json::exception &error) override {
    const std::string_view message = error.what();
    fail("not valid JSON: ", message.substr(message.find("] ") + 2, 300));
  }

  std::vector<std::set<std::string>> keys;
  std::string repeatedKey;
};

} // namespace

ParsedJson parseJson(std::string_view text) {
  if (text.size() > kMaxJsonBytes)
    fail("the file is larger than the limit of ", kMaxJsonBytes >> 20, " MiB");
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    fail("this is UTF-16 text; save it as UTF-8");
  Inspector inspector;
  Json::sax_parse(text, &inspector);
  return {Json::parse(text), inspector.repeatedKey};
}

const Json &memberOf(const Json &object, std::string_view key) {
  static const Json kNull;
  auto found = object.find(key);
  return found == object.end() ? kNull : *found;
}

std::optional<std::uint64_t> wholeNumber(const Json &value) {
  const double real = value.is_number_float() ? value.get<double>() : -1;
  if (value.is_number_unsigned() || (0 <= real && real < 0x1p53 && real == std::floor(real)))
    return value.get<std::uint64_t>();
  return std::nullopt;
}

void readWorkGroupSizes(Profile &profile, const Json &sizes) {
  profile.limits[Property::WorkGroupSizeX] = wholeNumber(sizes.at(0));
  profile.limits[Property::WorkGroupSizeY] = wholeNumber(sizes.at(1));
  profile.limits[Property::WorkGroupSizeZ] = wholeNumber(sizes.at(2));
}

std::string shown(const Json &value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace).substr(0, 80);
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
