#pragma once

#include <dlfcn.h>
#include <stdexcept>
#include <string>

namespace probe {

/// An API's loader. It stays open, since drivers leave threads behind.
class Loader {
public:
  explicit Loader(const char *name) : handle_(dlopen(name, RTLD_NOW | RTLD_LOCAL)) {}

  [[nodiscard]] bool isOpen() const { return handle_ != nullptr; }

  template <typename Pointer> Pointer function(const char *name) const {
    void *address = dlsym(handle_, name);
    if (!address)
      throw std::runtime_error(std::string("the loader lacks ") + name);
    return reinterpret_cast<Pointer>(address);
  }

private:
  void *handle_;
};

/// Both APIs return 0 for success.
inline void check(int status, const std::string &call) {
  if (status != 0)
    throw std::runtime_error(call + " failed with error " + std::to_string(status));
}

} // namespace probe
