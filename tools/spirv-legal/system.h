// Small helpers for system calls.
#pragma once

#include "spirv-legal/error.h"

#include <algorithm>
#include <cerrno>
#include <poll.h>
#include <string>
#include <string_view>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace spirv_legal::tool {

inline std::string withErrno(const std::string &action) {
  return action + ": " + std::generic_category().message(errno);
}

[[noreturn]] inline void failWithErrno(const std::string &action) {
  throw Error(withErrno(action));
}

/// What the names of one file have in common.
using FileIdentity = std::pair<dev_t, ino_t>;

inline FileIdentity identityOf(const struct stat &status) { return {status.st_dev, status.st_ino}; }

class Descriptor {
public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor() { close(); }
  Descriptor(const Descriptor &) = delete;
  Descriptor &operator=(const Descriptor &) = delete;

  [[nodiscard]] int number() const { return number_; }
  /// Some file systems report a full disk only now.
  bool close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

private:
  int number_;
};

/// After a failed read or write: whether to try again. Waits for poll()'s `event` on a descriptor
/// that its owner made non-blocking.
inline bool awaitRetry(int descriptor, short event) {
  pollfd request{.fd = descriptor, .events = event};
  return (errno == EAGAIN && poll(&request, 1, -1) > 0) || errno == EINTR;
}

inline bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && !awaitRetry(descriptor, POLLOUT))
      return false;
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

} // namespace spirv_legal::tool
