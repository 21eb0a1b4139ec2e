#include "reports/json_stream.h"
#include "reports/notes.h"
#include "reports/wording.h"

#include <cctype>

namespace spirv_legal {
namespace {

std::string uriOf(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (unsigned char letter : path)
    if ((letter < 0x80 && std::isalnum(letter)) ||
        std::string_view("/-._~").find(static_cast<char>(letter)) != std::string_view::npos)
      uri += static_cast<char>(letter);
    else
      uri += "%" + hex(letter, 2).substr(2);
  return uri;
}

/// SARIF reads braces as placeholders and square brackets as links.
OrderedJson messageOf(std::string_view text) {
  std::string escaped;
  for (char letter : text) {
    if (letter == '{' || letter == '}')
      escaped += letter;
    else if (letter == '[' || letter == ']' || letter == '\\')
      escaped += '\\';
    escaped += letter;
  }
  return {{"text", escaped}};
}

OrderedJson locationOf(std::string_view input, const Use *use) {
  OrderedJson location;
  OrderedJson &physical = location["physicalLocation"];
  physical["artifactLocation"]["uri"] = uriOf(use && use->source ? use->source->file : input);
  if (!use)
    return location;
  const std::uint32_t line = use->source ? use->source->line : use->line;
  const std::uint32_t column = use->source ? use->source->column : use->column;
  if (line)
    physical["region"]["startLine"] = line;
  else
    physical["region"]["byteOffset"] = std::uint64_t{use->wordOffset} * 4;
  if (line && column)
    physical["region"]["startColumn"] = column;
  if (!use->function.empty())
    location["logicalLocations"].push_back({{"name", use->function}, {"kind", "function"}});
  if (!use->instruction.empty())
    location["message"] = messageOf(use->instruction);
  return location;
}

OrderedJson describeTool() {
  OrderedJson driver{{"name", "spirv-legal"}, {"version", release()}};
  for (const RuleInfo &rule : allRules())
    driver["rules"].push_back({{"id", rule.name}, {"shortDescription", {{"text", rule.summary}}}});
  return {{"driver", std::move(driver)}};
}

class SarifReport final : public Report {
public:
  explicit SarifReport(TextSink sink) : out_(std::move(sink)) {
    out_.openObject();
    out_.add("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    out_.add("version", "2.1.0");
    out_.openArray("runs");
    out_.openObject();
    out_.add("tool", describeTool());
    out_.openArray("results");
  }

  void add(const NamedResult &named) override {
    for (const Diagnostic &diagnostic : named.result.diagnostics)
      write(named.name, diagnostic);
  }

  void finish() override { out_.finish(); }

private:
  void write(std::string_view input, const Diagnostic &diagnostic) {
    std::string text = diagnostic.message;
    for (const std::string &note : notesToShow(diagnostic))
      text += "; " + note;
    out_.openObject();
    out_.add("ruleId", diagnostic.rule);
    out_.add("level", nameOf(diagnostic.severity));
    out_.add("message", messageOf(text));
    out_.add("analysisTarget", {{"uri", uriOf(input)}});
    out_.openArray("locations");
    out_.add(locationOf(input, diagnostic.uses.empty() ? nullptr : diagnostic.uses.data()));
    out_.close();
    if (diagnostic.uses.size() > 1) {
      out_.openArray("relatedLocations");
      for (std::size_t i = 1; i < diagnostic.uses.size(); ++i) {
        OrderedJson related = locationOf(input, &diagnostic.uses[i]);
        related["id"] = i;
        out_.add(related);
      }
      out_.close();
    }
    out_.openObject("properties");
    out_.add("remedies", remediesAsJson(diagnostic));
    out_.add("entryPoints", diagnostic.entryPoints);
    out_.add("exports", diagnostic.exports);
    out_.close();
    out_.close();
  }

  JsonStream out_;
};

} // namespace

std::unique_ptr<Report> sarifReport(TextSink sink) {
  return std::make_unique<SarifReport>(std::move(sink));
}

} // namespace spirv_legal
