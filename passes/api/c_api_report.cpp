// A result as the C API's structs.
#include "api/c_api_support.h"
#include "support/text.h"

#include <memory_resource>
#include <type_traits>
#include <utility>
#include <variant>

namespace spirv_legal {
namespace {

static_assert(SPIRV_LEGAL_FAILED == static_cast<int>(Status::Unreadable));
static_assert(SPIRV_LEGAL_NOTE == static_cast<int>(Severity::Note) &&
              SPIRV_LEGAL_ERROR == static_cast<int>(Severity::Error));

/// Its structs live in an arena, and their strings point into the result.
class OwnedReport : public spirv_legal_report {
public:
  explicit OwnedReport(NamedResult named) : spirv_legal_report{}, named_(std::move(named)) {
    static_cast<spirv_legal_report &>(*this) = convert(named_.result);
  }

  [[nodiscard]] std::span<const NamedResult> results() const { return {&named_, 1}; }

private:
  template <typename Item> Item *allocate(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<Item>);
    return std::pmr::polymorphic_allocator<Item>(&arena_).allocate(count);
  }

  const char *pointerTo(const std::string &text) { return text.c_str(); }

  const char *pointerTo(const Version &version) {
    const std::string text = version.str();
    char *const copy = allocate<char>(text.size() + 1);
    copy[text.copy(copy, text.size())] = '\0';
    return copy;
  }

  template <typename Source> auto pointerTo(const Source &source) {
    using Converted = decltype(convert(source));
    return static_cast<const Converted *>(new (allocate<Converted>(1)) Converted(convert(source)));
  }

  template <typename Range> auto pointersTo(const Range &sources) {
    auto *const pointers = allocate<decltype(pointerTo(*sources.begin()))>(sources.size());
    std::size_t next = 0;
    for (const auto &source : sources)
      pointers[next++] = pointerTo(source);
    return pointers;
  }

  template <typename Range> spirv_legal_strings strings(const Range &texts) {
    return {pointersTo(texts), texts.size()};
  }

  static spirv_legal_use convert(const Use &use) {
    return {.subject = use.subject.c_str(),
            .instruction = use.instruction.c_str(),
            .operation = use.operation.c_str(),
            .function = use.function.c_str(),
            .index = use.index,
            .word_offset = use.wordOffset,
            .line = use.line,
            .column = use.column,
            .source_file = use.source ? use.source->file.c_str() : "",
            .source_line = use.source ? use.source->line : 0,
            .source_column = use.source ? use.source->column : 0};
  }

  spirv_legal_remedy convertKind(const remedy::AddDeclarations &add) {
    return {.kind = SPIRV_LEGAL_REMEDY_ADD_DECLARATIONS,
            .needs_werror = add.needsWarningsAsErrors,
            .capabilities = strings(add.capabilities),
            .extensions = strings(add.extensions)};
  }
  spirv_legal_remedy convertKind(const remedy::AllowExtensions &allow) {
    return {.kind = SPIRV_LEGAL_REMEDY_ALLOW_EXTENSIONS, .extensions = strings(allow.extensions)};
  }
  static spirv_legal_remedy convertKind(const remedy::AcceptFeature &accept) {
    return {.kind = SPIRV_LEGAL_REMEDY_ACCEPT_FEATURE, .feature = accept.name.c_str()};
  }
  static spirv_legal_remedy convertKind(remedy::Trim) { return {SPIRV_LEGAL_REMEDY_TRIM}; }
  static spirv_legal_remedy convertKind(remedy::Legalize) { return {SPIRV_LEGAL_REMEDY_LEGALIZE}; }
  static spirv_legal_remedy convertKind(remedy::DropEntryPoints) {
    return {SPIRV_LEGAL_REMEDY_DROP_ENTRY_POINTS};
  }
  static spirv_legal_remedy convertKind(remedy::StateVersion) {
    return {SPIRV_LEGAL_REMEDY_STATE_VERSION};
  }

  spirv_legal_remedy convert(const Remedy &remedy) {
    spirv_legal_remedy converted =
        std::visit([&](const auto &kind) { return this->convertKind(kind); }, remedy);
    if (!converted.feature)
      converted.feature = "";
    return converted;
  }

  spirv_legal_diagnostic convert(const Diagnostic &diagnostic) {
    return {.severity = static_cast<spirv_legal_severity>(diagnostic.severity),
            .fixable = diagnostic.fixable,
            .legalizable = diagnostic.legalizable,
            .rule = diagnostic.rule.c_str(),
            .message = diagnostic.message.c_str(),
            .vuid = diagnostic.vuid.c_str(),
            .version = diagnostic.version ? pointerTo(*diagnostic.version) : "",
            .capabilities = strings(diagnostic.capabilities),
            .extensions = strings(diagnostic.extensions),
            .forbidden_extensions = strings(diagnostic.forbiddenExtensions),
            .features = strings(diagnostic.features),
            .entry_points = strings(diagnostic.entryPoints),
            .exports = strings(diagnostic.exports),
            .notes = strings(diagnostic.notes),
            .uses = pointersTo(diagnostic.uses),
            .use_count = diagnostic.uses.size(),
            .total_uses = diagnostic.useCount,
            .remedies = pointersTo(diagnostic.remedies),
            .remedy_count = diagnostic.remedies.size()};
  }

  spirv_legal_need convert(const NeededDeclaration &need) {
    return {.name = need.name.c_str(),
            .rule = need.rule.c_str(),
            .is_extension = need.isExtension,
            .is_declared = need.isDeclared,
            .use = pointerTo(need.use)};
  }

  static spirv_legal_quantity convert(const Quantity &quantity) {
    return {.value = quantity.value,
            .least = quantity.least,
            .depends_on_spec_constant = quantity.dependsOnSpecConstant,
            .depends_on_argument = quantity.dependsOnArgument};
  }

  spirv_legal_entry_point convert(const EntryPointResources &entryPoint) {
    return {.name = entryPoint.name.c_str(),
            .capabilities = strings(entryPoint.capabilities),
            .extensions = strings(entryPoint.extensions),
            .work_group_size = pointersTo(entryPoint.workGroupSize),
            .work_group_size_count = entryPoint.workGroupSize.size(),
            .work_group_memory = pointerTo(entryPoint.workGroupMemory),
            .sub_group_size = entryPoint.subGroupSize.value_or(0)};
  }

  spirv_legal_vulkan_way convert(const VulkanNeed::Way &way) {
    return {.feature = way.feature.c_str(),
            .is_property = way.isProperty,
            .providers = strings(way.providers)};
  }

  spirv_legal_vulkan_need convert(const VulkanNeed &need) {
    return {.cause = need.cause.c_str(),
            .alternatives = pointersTo(need.alternatives),
            .alternative_count = need.alternatives.size()};
  }

  spirv_legal_requirements convert(const Requirements &needed) {
    return {.version = pointerTo(needed.version),
            .lowest_version = pointerTo(needed.lowestVersion),
            .needs = pointersTo(needed.needs),
            .need_count = needed.needs.size(),
            .unused_capabilities = strings(needed.unusedCapabilities),
            .unused_extensions = strings(needed.unusedExtensions),
            .entry_points = pointersTo(needed.entryPoints),
            .entry_point_count = needed.entryPoints.size(),
            .vulkan_needs = pointersTo(needed.vulkan),
            .vulkan_need_count = needed.vulkan.size()};
  }

  static spirv_legal_lowering convert(const AppliedLowering &lowering) {
    return {.name = lowering.name.c_str(), .uses = lowering.uses};
  }

  spirv_legal_report convert(const Result &result) {
    return {
        .status = static_cast<spirv_legal_status>(result.status),
        .output = {result.output.empty() ? nullptr : result.output.data(), result.output.size()},
        .diagnostics = pointersTo(result.diagnostics),
        .diagnostic_count = result.diagnostics.size(),
        .lowerings = pointersTo(result.lowerings),
        .lowering_count = result.lowerings.size(),
        .added_capabilities = strings(result.addedCapabilities),
        .added_extensions = strings(result.addedExtensions),
        .requirements = result.requirements ? pointerTo(*result.requirements) : nullptr};
  }

  const NamedResult named_;
  std::pmr::monotonic_buffer_resource arena_{std::pmr::new_delete_resource()};
};

std::string render(std::span<const NamedResult> results, std::string_view format) {
  if (format == "text")
    return renderText(results);
  if (format == "json")
    return renderJson(results);
  if (format == "sarif")
    return renderSarif(results);
  fail("unknown format '", format, "'; write text, json or sarif");
}

} // namespace

const spirv_legal_report *makeReport(NamedResult named) {
  return new OwnedReport(std::move(named));
}

} // namespace spirv_legal

void spirv_legal_report_destroy(const spirv_legal_report *report) {
  delete static_cast<const spirv_legal::OwnedReport *>(report);
}

char *spirv_legal_report_render(const spirv_legal_report *report, const char *format,
                                char **error) {
  using namespace spirv_legal;
  return orError(error, [&] {
    const auto *const owned = static_cast<const OwnedReport *>(nonNull(report, "report"));
    return copyForC(render(owned->results(), nonNull(format, "format")));
  });
}
