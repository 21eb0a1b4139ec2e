// The format that docs/reports.md describes.
#include "reports/wording.h"
#include "support/json_writer.h"

namespace spirv_legal {
namespace {

constexpr unsigned kJsonFormat = 1;

OrderedJson toJson(const Use &use) {
  OrderedJson json = OrderedJson::object();
  if (use.index) {
    json["instruction"] = use.instruction;
    json["index"] = use.index;
    json["wordOffset"] = use.wordOffset;
  }
  if (!use.subject.empty())
    json["subject"] = use.subject;
  if (!use.function.empty())
    json["function"] = use.function;
  if (use.line)
    json["line"] = use.line;
  if (use.column)
    json["column"] = use.column;
  if (use.source)
    json["source"] = {
        {"file", use.source->file}, {"line", use.source->line}, {"column", use.source->column}};
  return json;
}

OrderedJson toJson(const Quantity &quantity) {
  return {{"value", quantity.value},
          {"dependsOnSpecConstant", quantity.dependsOnSpecConstant},
          {"dependsOnArgument", quantity.dependsOnArgument}};
}

OrderedJson toJson(const NeededDeclaration &need) {
  return {{need.isExtension ? "extension" : "capability", need.name},
          {"declared", need.isDeclared},
          {"rule", need.rule},
          {"use", toJson(need.use)}};
}

OrderedJson toJson(const Diagnostic &diagnostic);
OrderedJson toJson(const EntryPointResources &entry);

template <typename Item> OrderedJson toJson(const std::vector<Item> &items) {
  OrderedJson array = OrderedJson::array();
  for (const Item &item : items)
    array.push_back(toJson(item));
  return array;
}

OrderedJson toJson(const Diagnostic &diagnostic) {
  OrderedJson json{{"severity", nameOf(diagnostic.severity)}, {"rule", diagnostic.rule}};
  json["message"] = diagnostic.message;
  json["capabilities"] = diagnostic.capabilities;
  json["extensions"] = diagnostic.extensions;
  if (diagnostic.version)
    json["version"] = diagnostic.version->str();
  json["fixable"] = diagnostic.fixable;
  json["legalizable"] = diagnostic.legalizable;
  json["notes"] = diagnostic.notes;
  json["useCount"] = diagnostic.useCount;
  json["uses"] = toJson(diagnostic.uses);
  return json;
}

OrderedJson toJson(const EntryPointResources &entry) {
  OrderedJson json{{"name", entry.name}, {"workGroupMemory", toJson(entry.workGroupMemory)}};
  if (!entry.workGroupSize.empty())
    json["workGroupSize"] = toJson(entry.workGroupSize);
  if (entry.subGroupSize)
    json["subGroupSize"] = *entry.subGroupSize;
  return json;
}

OrderedJson toJson(const Requirements &requirements) {
  return {{"version", requirements.version.str()},
          {"lowestVersion", requirements.lowestVersion.str()},
          {"needs", toJson(requirements.needs)},
          {"unusedCapabilities", requirements.unusedCapabilities},
          {"unusedExtensions", requirements.unusedExtensions},
          {"entryPoints", toJson(requirements.entryPoints)},
          {"spirvExt", requirements.extensionList()}};
}

} // namespace

std::string renderJson(std::span<const NamedResult> results) {
  constexpr std::string_view kStatuses[] = {"legal", "illegal", "unreadable"};
  OrderedJson report{{"format", kJsonFormat}, {"inputs", OrderedJson::array()}};
  for (const auto &[name, result] : results) {
    OrderedJson input{{"name", name},
                      {"status", kStatuses[static_cast<std::size_t>(result.status)]}};
    if (result.requirements)
      input["requirements"] = toJson(*result.requirements);
    input["diagnostics"] = toJson(result.diagnostics);
    report["inputs"].push_back(std::move(input));
  }
  return writeJson(report);
}

} // namespace spirv_legal
