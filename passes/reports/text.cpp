// Diagnostics in clang's style.
#include "reports/buffered_sink.h"
#include "reports/notes.h"
#include "reports/wording.h"

#include <array>

namespace spirv_legal {
namespace {

/// The instruction, with a comment that holds what placeOf() leaves out.
std::string excerptOf(std::string_view input, const Use &use) {
  std::vector<std::string> remarks;
  if (use.source)
    remarks.push_back(placeInInput(input, use));
  if (use.line && !use.function.empty())
    remarks.push_back("function " + quote(use.function));
  return concat(use.instruction, remarks.empty() ? "" : " ; ", join(remarks));
}

class TextReport final : public Report {
public:
  TextReport(TextSink sink, TextStyle style) : style_(style), out_(std::move(sink)) {}

  void add(const NamedResult &named) override {
    for (const Diagnostic &diagnostic : named.result.diagnostics)
      write(named.name, diagnostic);
    for (const auto &[name, uses] : named.result.lowerings)
      line(named.name, Severity::Note, concat("lowered ", name, ": ", counted(uses, "use")));
    out_.flush();
  }

  void finish() override {
    std::vector<std::string> totals;
    for (Severity severity : {Severity::Warning, Severity::Error})
      if (count(severity))
        totals.push_back(counted(count(severity), nameOf(severity)));
    if (!totals.empty())
      out_.write(concat(
          listOf(totals), " generated",
          isPastLimit() ? concat("; stopped after ", style_.errorLimit, " [--error-limit]") : "",
          ".\n"));
    out_.flush();
  }

private:
  void write(std::string_view input, const Diagnostic &diagnostic) {
    ++counts_[static_cast<std::size_t>(diagnostic.severity)];
    if (isPastLimit())
      return;
    const std::string place =
        diagnostic.uses.empty() ? std::string(input) : placeOf(input, diagnostic.uses[0]);
    line(place, diagnostic.severity, concat(diagnostic.message, " [", diagnostic.rule, "]"));
    for (const Use &use : diagnostic.uses) {
      if (&use != diagnostic.uses.data())
        line(placeOf(input, use), Severity::Note, "also here");
      if (!use.instruction.empty())
        out_.write(concat("    ", printable(excerptOf(input, use)), "\n"));
    }
    if (diagnostic.useCount > diagnostic.uses.size())
      line(input, Severity::Note,
           concat("and ", counted(diagnostic.useCount - diagnostic.uses.size(), "more use")));
    for (const std::string &note : notesToShow(diagnostic))
      line(input, Severity::Note, note);
  }

  [[nodiscard]] std::size_t count(Severity severity) const {
    return counts_[static_cast<std::size_t>(severity)];
  }

  [[nodiscard]] bool isPastLimit() const {
    return style_.errorLimit && count(Severity::Error) > style_.errorLimit;
  }

  [[nodiscard]] std::string styled(std::string_view code, std::string_view text) const {
    return style_.color ? concat("\033[", code, "m", text, "\033[0m") : std::string(text);
  }

  void line(std::string_view place, Severity severity, std::string_view message) {
    constexpr std::string_view kColors[] = {"1;36", "1;35", "1;31"};
    out_.write(
        concat(styled("1", printable(place) + ": "),
               styled(kColors[static_cast<std::size_t>(severity)], concat(nameOf(severity), ": ")),
               styled(severity == Severity::Note ? "0" : "1", printable(message)), "\n"));
  }

  TextStyle style_;
  std::array<std::size_t, 3> counts_{};
  BufferedSink out_;
};

} // namespace

std::unique_ptr<Report> textReport(TextSink sink, TextStyle style) {
  return std::make_unique<TextReport>(std::move(sink), style);
}

} // namespace spirv_legal
