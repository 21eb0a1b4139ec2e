#include "targets/vulkan_profiles.h"

namespace spirv_legal {
namespace {

/// Builds the values that we read, and passes over the rest.
class SelectiveBuilder : public Json::json_sax_t {
public:
  explicit SelectiveBuilder(Json &root) : next_(&root) {}

  bool null() override { return put(nullptr); }
  bool boolean(bool value) override { return put(value); }
  bool number_integer(number_integer_t value) override { return put(value); }
  bool number_unsigned(number_unsigned_t value) override { return put(value); }
  bool number_float(number_float_t value, const string_t & /*text*/) override { return put(value); }
  bool string(string_t &value) override { return put(value); }
  bool binary(binary_t & /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Json::value_t::object); }
  bool start_array(std::size_t /*size*/) override { return open(Json::value_t::array); }
  bool end_object() override { return end_array(); }

  bool end_array() override {
    open_.pop_back();
    return true;
  }
  bool key(string_t &name) override {
    const bool isUnread =
        open_.size() == kBlockDepth && (name == "formats" || name == "queueFamiliesProperties");
    next_ = open_.back() && !isUnread ? &(*open_.back())[name] : nullptr;
    return true;
  }
  bool parse_error(std::size_t /*position*/, const std::string & /*token*/,
                   const Json::exception & /*error*/) override {
    return false;
  }

private:
  static constexpr std::size_t kBlockDepth = 3;
  /// Nothing that we read lies deeper.
  static constexpr std::size_t kMaxDepth = 10;

  /// Where the next value goes; null if it is passed over.
  Json *slot() {
    if (open_.empty())
      return next_;
    if (!open_.back() || open_.size() > kMaxDepth)
      return nullptr;
    return open_.back()->is_array() ? &open_.back()->emplace_back() : next_;
  }
  template <typename Value> bool put(const Value &value) {
    if (Json *place = slot())
      *place = value;
    return true;
  }
  bool open(Json::value_t type) {
    Json *place = slot();
    if (place)
      *place = Json(type);
    open_.push_back(place);
    return true;
  }

  std::vector<Json *> open_;
  Json *next_;
};

} // namespace

std::optional<Json> parseVulkanProfiles(std::string_view text) {
  // Spares other kinds of file a second pass. The key is usually near the end.
  if (text.rfind("\"profiles\"") == std::string_view::npos)
    return std::nullopt;
  Json document;
  SelectiveBuilder builder(document);
  if (!Json::sax_parse(text, &builder) || document.contains("format") ||
      !document.contains("profiles"))
    return std::nullopt;
  return document;
}

} // namespace spirv_legal
