#pragma once

#include <nlohmann/json.hpp>

namespace spirv_legal {

using OrderedJson = nlohmann::ordered_json;

/// In ASCII, so that it is safe on a terminal. Invalid UTF-8 becomes U+FFFD.
inline std::string writeJson(const OrderedJson &value) {
  return value.dump(2, ' ', true, OrderedJson::error_handler_t::replace) + "\n";
}

} // namespace spirv_legal
