#include "reports/wording.h"
#include "support/json_writer.h"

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

OrderedJson resultOf(std::string_view input, const Diagnostic &diagnostic) {
  std::string text = diagnostic.message;
  for (const std::string &note : diagnostic.notes)
    text += "; " + note;
  OrderedJson result{{"ruleId", diagnostic.rule}, {"level", nameOf(diagnostic.severity)}};
  result["message"] = messageOf(text);
  result["analysisTarget"]["uri"] = uriOf(input);
  result["locations"].push_back(
      locationOf(input, diagnostic.uses.empty() ? nullptr : diagnostic.uses.data()));
  for (std::size_t i = 1; i < diagnostic.uses.size(); ++i) {
    OrderedJson related = locationOf(input, &diagnostic.uses[i]);
    related["id"] = i;
    result["relatedLocations"].push_back(std::move(related));
  }
  return result;
}

} // namespace

std::string renderSarif(std::span<const NamedResult> results) {
  OrderedJson driver{{"name", "spirv-legal"}, {"version", release()}};
  for (const RuleInfo &rule : allRules())
    driver["rules"].push_back({{"id", rule.name}, {"shortDescription", {{"text", rule.summary}}}});
  OrderedJson run;
  run["tool"]["driver"] = std::move(driver);
  run["results"] = OrderedJson::array();
  for (const auto &[name, result] : results)
    for (const Diagnostic &diagnostic : result.diagnostics)
      run["results"].push_back(resultOf(name, diagnostic));

  OrderedJson log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                  {"version", "2.1.0"}};
  log["runs"].push_back(std::move(run));
  return writeJson(log);
}

} // namespace spirv_legal
