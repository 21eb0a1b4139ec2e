// Whole reports as strings.
#include "spirv-legal/report.h"

namespace spirv_legal {
namespace {

template <typename Start, typename... Settings>
std::string render(std::span<const NamedResult> results, Start start, Settings... settings) {
  std::string text;
  const std::unique_ptr<Report> report =
      start([&](std::string_view piece) { text += piece; }, settings...);
  for (const NamedResult &result : results)
    report->add(result);
  report->finish();
  return text;
}

} // namespace

std::string renderText(std::span<const NamedResult> results, TextStyle style) {
  return render(results, textReport, style);
}

std::string renderJson(std::span<const NamedResult> results) { return render(results, jsonReport); }

std::string renderSarif(std::span<const NamedResult> results) {
  return render(results, sarifReport);
}

std::string renderRequirements(std::span<const NamedResult> results) {
  return render(results, requirementsReport, false);
}

} // namespace spirv_legal
