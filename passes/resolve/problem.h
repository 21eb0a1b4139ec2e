#pragma once

#include "rules/requirement.h"
#include "spirv-legal/diagnostic.h"

namespace spirv_legal {

/// A diagnostic whose uses are still offsets. Describing them costs more, so that comes last.
struct Problem {
  struct Source {
    std::string subject;
    std::vector<Offset> uses;
  };

  Diagnostic diagnostic;
  std::vector<Source> sources;

  Problem(Severity severity, const Rule &rule, std::string message, std::vector<Offset> uses = {})
      : diagnostic{
            .severity = severity, .rule = std::string(rule.name), .message = std::move(message)},
        sources{{{}, std::move(uses)}} {}
};

using Problems = std::vector<Problem>;

} // namespace spirv_legal
