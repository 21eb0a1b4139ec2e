// Words that every report format shares.
#pragma once

#include "spirv-legal/report.h"
#include "support/text.h"

namespace spirv_legal {

inline std::string_view nameOf(Severity severity) {
  constexpr std::string_view kNames[] = {"note", "warning", "error"};
  return kNames[static_cast<std::size_t>(severity)];
}

inline std::string lineAndColumn(std::string_view file, std::uint32_t line, std::uint32_t column) {
  return concat(file, ":", line, column ? concat(":", column) : "");
}

/// Where a use is in the input itself.
inline std::string placeInInput(std::string_view input, const Use &use) {
  if (use.line)
    return lineAndColumn(input, use.line, use.column);
  const std::string index = std::to_string(use.index);
  return use.function.empty()
             ? concat(input, ": instruction ", index)
             : concat(input, ": function ", quote(use.function), ", instruction ", index);
}

/// The most useful place: in the source if the module names it.
inline std::string placeOf(std::string_view input, const Use &use) {
  return use.source ? lineAndColumn(use.source->file, use.source->line, use.source->column)
                    : placeInInput(input, use);
}

} // namespace spirv_legal
