// The format that docs/reports.md describes.
#include "reports/json_stream.h"
#include "reports/notes.h"
#include "reports/wording.h"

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

OrderedJson toJson(const EntryPointResources &entry) {
  OrderedJson json{{"name", entry.name}, {"workGroupMemory", toJson(entry.workGroupMemory)}};
  for (const Quantity &size : entry.workGroupSize)
    json["workGroupSize"].push_back(toJson(size));
  if (entry.subGroupSize)
    json["subGroupSize"] = *entry.subGroupSize;
  json["capabilities"] = entry.capabilities;
  json["extensions"] = entry.extensions;
  return json;
}

OrderedJson toJson(const AppliedLowering &lowering) {
  return {{"name", lowering.name}, {"uses", lowering.uses}};
}

OrderedJson toJson(const VulkanNeed &need) {
  OrderedJson alternatives = OrderedJson::array();
  for (const VulkanNeed::Way &way : need.alternatives) {
    OrderedJson &json = alternatives.emplace_back(OrderedJson::object());
    if (!way.feature.empty())
      json[way.isProperty ? "property" : "feature"] = way.feature;
    json["providers"] = way.providers;
  }
  return {{"alternatives", alternatives}, {"cause", need.cause}};
}

class JsonReport final : public Report {
public:
  explicit JsonReport(TextSink sink) : out_(std::move(sink)) {
    out_.openObject();
    out_.add("format", kJsonFormat);
    out_.openArray("inputs");
  }

  void add(const NamedResult &named) override {
    constexpr std::string_view kStatuses[] = {"legal", "illegal", "unreadable"};
    out_.openObject();
    out_.add("name", named.name);
    out_.add("status", kStatuses[static_cast<std::size_t>(named.result.status)]);
    if (named.result.requirements)
      write(*named.result.requirements);
    out_.openArray("diagnostics");
    for (const Diagnostic &diagnostic : named.result.diagnostics)
      write(diagnostic);
    out_.close();
    writeArray("lowerings", named.result.lowerings);
    out_.close();
  }

  void finish() override {
    out_.close();
    if (all_.modules > 0) {
      out_.openObject("union");
      out_.add("version", all_.version.str());
      out_.add("capabilities", all_.capabilities);
      out_.add("extensions", all_.extensions);
      writeArray("vulkan", all_.vulkan);
      out_.add("spirvExt", all_.extensionList());
    }
    out_.finish();
  }

private:
  template <typename Item> void writeArray(std::string_view key, const std::vector<Item> &items) {
    out_.openArray(key);
    for (const Item &item : items)
      out_.add(toJson(item));
    out_.close();
  }

  void write(const Diagnostic &diagnostic) {
    out_.openObject();
    out_.add("severity", nameOf(diagnostic.severity));
    out_.add("rule", diagnostic.rule);
    out_.add("message", diagnostic.message);
    out_.add("capabilities", diagnostic.capabilities);
    out_.add("extensions", diagnostic.extensions);
    if (diagnostic.version)
      out_.add("version", diagnostic.version->str());
    out_.add("fixable", diagnostic.fixable);
    out_.add("legalizable", diagnostic.legalizable);
    out_.add("notes", notesAndRemedies(diagnostic));
    out_.add("remedies", remediesAsJson(diagnostic));
    out_.add("entryPoints", diagnostic.entryPoints);
    out_.add("exports", diagnostic.exports);
    out_.add("features", diagnostic.features);
    if (!diagnostic.vuid.empty())
      out_.add("vuid", diagnostic.vuid);
    out_.add("useCount", diagnostic.useCount);
    writeArray("uses", diagnostic.uses);
    out_.close();
  }

  void write(const Requirements &requirements) {
    out_.openObject("requirements");
    out_.add("version", requirements.version.str());
    out_.add("lowestVersion", requirements.lowestVersion.str());
    writeArray("needs", requirements.needs);
    out_.add("unusedCapabilities", requirements.unusedCapabilities);
    out_.add("unusedExtensions", requirements.unusedExtensions);
    writeArray("entryPoints", requirements.entryPoints);
    writeArray("vulkan", requirements.vulkan);
    out_.add("spirvExt", requirements.extensionList());
    out_.close();
    all_.add(requirements);
  }

  JsonStream out_;
  RequirementsUnion all_;
};

} // namespace

std::unique_ptr<Report> jsonReport(TextSink sink) {
  return std::make_unique<JsonReport>(std::move(sink));
}

} // namespace spirv_legal
