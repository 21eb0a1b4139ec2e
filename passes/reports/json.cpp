// The format that docs/reports.md describes.
#include "reports/notes.h"
#include "reports/wording.h"
#include "support/json_stream.h"

namespace spirv_legal {
namespace {

constexpr unsigned kJsonFormat = 1;

// Each of these writes the members of an object that is open.

void describeUse(JsonStream &out, const Use &use) {
  if (use.index) {
    out.add("instruction", use.instruction);
    out.add("index", use.index);
    out.add("wordOffset", use.wordOffset);
  }
  if (!use.subject.empty())
    out.add("subject", use.subject);
  if (!use.function.empty())
    out.add("function", use.function);
  if (use.line)
    out.add("line", use.line);
  if (use.column)
    out.add("column", use.column);
  if (use.source) {
    out.openObject("source");
    out.add("file", use.source->file);
    out.add("line", use.source->line);
    out.add("column", use.source->column);
    out.close();
  }
}

void describeQuantity(JsonStream &out, const Quantity &quantity) {
  out.add("value", quantity.value);
  out.add("dependsOnSpecConstant", quantity.dependsOnSpecConstant);
  out.add("dependsOnArgument", quantity.dependsOnArgument);
}

void describeNeed(JsonStream &out, const NeededDeclaration &need) {
  out.key(need.isExtension ? "extension" : "capability").add(need.name);
  out.add("declared", need.isDeclared);
  out.add("rule", need.rule);
  out.openObject("use");
  describeUse(out, need.use);
  out.close();
}

void describeEntryPoint(JsonStream &out, const EntryPointResources &entry) {
  out.add("name", entry.name);
  out.openObject("workGroupMemory");
  describeQuantity(out, entry.workGroupMemory);
  out.close();
  if (!entry.workGroupSize.empty())
    out.addObjects("workGroupSize", entry.workGroupSize, describeQuantity);
  if (entry.subGroupSize)
    out.add("subGroupSize", *entry.subGroupSize);
  out.add("capabilities", entry.capabilities);
  out.add("extensions", entry.extensions);
}

void describeLowering(JsonStream &out, const AppliedLowering &lowering) {
  out.add("name", lowering.name);
  out.add("uses", lowering.uses);
}

void describeWay(JsonStream &out, const VulkanNeed::Way &way) {
  if (!way.feature.empty())
    out.key(way.isProperty ? "property" : "feature").add(way.feature);
  out.add("providers", way.providers);
}

void describeVulkanNeed(JsonStream &out, const VulkanNeed &need) {
  out.addObjects("alternatives", need.alternatives, describeWay);
  out.add("cause", need.cause);
}

void describeDiagnostic(JsonStream &out, const Diagnostic &diagnostic) {
  out.add("severity", nameOf(diagnostic.severity));
  out.add("rule", diagnostic.rule);
  out.add("message", diagnostic.message);
  out.add("capabilities", diagnostic.capabilities);
  out.add("extensions", diagnostic.extensions);
  if (diagnostic.version)
    out.add("version", diagnostic.version->str());
  out.add("fixable", diagnostic.fixable);
  out.add("legalizable", diagnostic.legalizable);
  out.add("notes", notesAndRemedies(diagnostic));
  addRemedies(out, diagnostic);
  out.add("entryPoints", diagnostic.entryPoints);
  out.add("exports", diagnostic.exports);
  out.add("features", diagnostic.features);
  if (!diagnostic.vuid.empty())
    out.add("vuid", diagnostic.vuid);
  out.add("useCount", diagnostic.useCount);
  out.addObjects("uses", diagnostic.uses, describeUse);
}

void describeRequirements(JsonStream &out, const Requirements &requirements) {
  out.add("version", requirements.version.str());
  out.add("lowestVersion", requirements.lowestVersion.str());
  out.addObjects("needs", requirements.needs, describeNeed);
  out.add("unusedCapabilities", requirements.unusedCapabilities);
  out.add("unusedExtensions", requirements.unusedExtensions);
  out.addObjects("entryPoints", requirements.entryPoints, describeEntryPoint);
  out.addObjects("vulkan", requirements.vulkan, describeVulkanNeed);
  out.add("spirvExt", requirements.extensionList());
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
    if (const std::optional<Requirements> &requirements = named.result.requirements) {
      out_.openObject("requirements");
      describeRequirements(out_, *requirements);
      out_.close();
      all_.add(*requirements);
    }
    out_.addObjects("diagnostics", named.result.diagnostics, describeDiagnostic);
    out_.addObjects("lowerings", named.result.lowerings, describeLowering);
    out_.close();
  }

  void finish() override {
    out_.close();
    if (all_.modules > 0) {
      out_.openObject("union");
      out_.add("version", all_.version.str());
      out_.add("capabilities", all_.capabilities);
      out_.add("extensions", all_.extensions);
      out_.addObjects("vulkan", all_.vulkan, describeVulkanNeed);
      out_.add("spirvExt", all_.extensionList());
    }
    out_.finish();
  }

private:
  JsonStream out_;
  RequirementsUnion all_;
};

} // namespace

std::unique_ptr<Report> jsonReport(TextSink sink) {
  return std::make_unique<JsonReport>(std::move(sink));
}

} // namespace spirv_legal
