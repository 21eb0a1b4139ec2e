#pragma once

#include <stdexcept>

namespace spirv_legal {

/// Input that can't be understood. what() names the cause.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace spirv_legal
