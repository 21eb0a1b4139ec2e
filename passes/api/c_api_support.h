// What the files of the C API share.
#pragma once

#include "spirv-legal/c_api.h"
#include "spirv-legal/report.h"

#include <exception>
#include <new>
#include <span>
#include <string>
#include <string_view>

namespace spirv_legal {

/// A copy that C can free, with a terminating zero.
char *copyForC(std::string_view bytes);
void setError(char **error, const char *message) noexcept;
[[noreturn]] void failAsNull(std::string_view name);

template <typename Pointee> Pointee *nonNull(Pointee *argument, std::string_view name) {
  if (!argument)
    failAsNull(name);
  return argument;
}

/// Turns what `run` throws into a message, and a result of null or false.
template <typename Run> auto orError(char **error, const Run &run) noexcept -> decltype(run()) {
  if (error)
    *error = nullptr;
  try {
    return run();
  } catch (const std::bad_alloc &) {
    setError(error, "there isn't enough memory");
  } catch (const std::exception &exception) {
    setError(error, exception.what());
  }
  return {};
}

// These throw Error.

std::string_view viewOf(spirv_legal_bytes bytes, std::string_view name);
/// Loads the first file, which may inherit from the others.
Catalog::Loaded loadFiles(Catalog &catalog, std::span<const spirv_legal_bytes> files);
Target targetFrom(const spirv_legal_target &given, std::span<const spirv_legal_bytes> files = {});

/// To be freed by spirv_legal_report_destroy.
const spirv_legal_report *makeReport(NamedResult named);

} // namespace spirv_legal
