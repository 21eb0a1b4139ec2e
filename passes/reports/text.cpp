// Diagnostics in clang's style.
#include "reports/notes.h"
#include "reports/wording.h"
#include "support/buffered_sink.h"
#include "support/utf8.h"

#include <array>

namespace spirv_legal {
namespace {

class TextReport final : public Report {
public:
  TextReport(TextSink sink, TextStyle style) : style_(style), out_(std::move(sink)) {}

  void add(const NamedResult &named) override {
    for (const Diagnostic &diagnostic : named.result.diagnostics)
      write(named.name, diagnostic);
    for (const auto &[name, uses] : named.result.lowerings)
      line(named.name, Severity::Note, "lowered ", name, ": ", counted(uses, "use"));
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
    line(place, diagnostic.severity, diagnostic.message, " [", diagnostic.rule, "]");
    for (const Use &use : diagnostic.uses) {
      if (&use != diagnostic.uses.data())
        line(placeOf(input, use), Severity::Note, "also here");
      if (!use.instruction.empty())
        writeExcerpt(input, use);
    }
    if (diagnostic.useCount > diagnostic.uses.size())
      line(input, Severity::Note, "and ",
           counted(diagnostic.useCount - diagnostic.uses.size(), "more use"));
    for (const std::string &note : notesToShow(diagnostic))
      line(input, Severity::Note, note);
  }

  /// The instruction, with a comment that holds what placeOf() leaves out.
  void writeExcerpt(std::string_view input, const Use &use) {
    out_.write("    ");
    writePrintable(use.instruction);
    if (use.source) {
      out_.write(" ; ");
      writePrintable(placeInInput(input, use));
    }
    if (use.line && !use.function.empty()) {
      out_.write(use.source ? ", function " : " ; function ");
      writePrintable(quote(use.function));
    }
    out_.write("\n");
  }

  [[nodiscard]] std::size_t count(Severity severity) const {
    return counts_[static_cast<std::size_t>(severity)];
  }

  [[nodiscard]] bool isPastLimit() const {
    return style_.errorLimit && count(Severity::Error) > style_.errorLimit;
  }

  void writePrintable(std::string_view text) {
    if (allLetters(text, isPrintableAscii))
      out_.write(text);
    else
      out_.write(printable(text));
  }

  template <typename... Parts> void writeStyled(std::string_view code, const Parts &...parts) {
    if (style_.color)
      out_.write(concat("\033[", code, "m"));
    (writePrintable(parts), ...);
    if (style_.color)
      out_.write("\033[0m");
  }

  template <typename... Parts>
  void line(std::string_view place, Severity severity, const Parts &...message) {
    constexpr std::string_view kColors[] = {"1;36", "1;35", "1;31"};
    writeStyled("1", place, ": ");
    writeStyled(kColors[static_cast<std::size_t>(severity)], nameOf(severity), ": ");
    writeStyled(severity == Severity::Note ? "0" : "1", message...);
    out_.write("\n");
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
