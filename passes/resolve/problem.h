#pragma once

#include "rules/requirement.h"
#include "spirv-legal/diagnostic.h"

namespace spirv_legal {

/// A diagnostic whose uses are still offsets. Describing them costs more, so that comes last.
struct Problem {
  struct Source {
    static constexpr int kOrdinary = 100;

    std::string subject;
    /// In module order.
    std::vector<Offset> uses;
    /// Where only a few uses are shown, those after the first are picked from the lowest ranks.
    int rank = kOrdinary;
  };

  const Rule *rule;
  Diagnostic diagnostic;
  std::vector<Source> sources;

  Problem(Severity severity, const Rule &rule, std::string message, std::vector<Offset> uses = {})
      : rule(&rule),
        diagnostic{
            .severity = severity, .rule = std::string(rule.name), .message = std::move(message)},
        sources{{{}, std::move(uses)}} {}

  [[nodiscard]] bool isError() const { return diagnostic.severity == Severity::Error; }
};

using Problems = std::vector<Problem>;

inline bool hasErrors(const Problems &problems) {
  return std::ranges::any_of(problems, &Problem::isError);
}

} // namespace spirv_legal
