// The C API's devices, options and modules.
#include "api/c_api_support.h"
#include "spirv-legal/module.h"
#include "support/text.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>

using namespace spirv_legal;

struct spirv_legal_device {
  Target target;
  std::string environment;
};

struct spirv_legal_options {
  Options options;
};

struct spirv_legal_module {
  Module module;
  std::string name;
  std::vector<std::string> entryPoints = module.entryPoints();
  std::vector<const char *> entryPointsForC;
};

namespace {

constexpr std::uint32_t kKnownFlags = (SPIRV_LEGAL_VALIDATE << 1) - 1;
constexpr std::array kPassFlags{std::pair{SPIRV_LEGAL_FIX, Pass::Fix},
                                std::pair{SPIRV_LEGAL_TRIM, Pass::Trim},
                                std::pair{SPIRV_LEGAL_LEGALIZE, Pass::Legalize},
                                std::pair{SPIRV_LEGAL_DROP_UNSUPPORTED, Pass::DropUnsupported}};

std::span<const spirv_legal_bytes> filesOf(const spirv_legal_bytes *files, std::size_t count) {
  return {count ? nonNull(files, "files") : nullptr, count};
}

const Options &orDefaults(const spirv_legal_options *options) {
  static const Options kDefaults;
  return options ? options->options : kDefaults;
}

template <typename Change>
bool changeOptions(spirv_legal_options *options, char **error, const Change &change) {
  return orError(error, [&] {
    change(nonNull(options, "options")->options);
    return true;
  });
}

} // namespace

const char *spirv_legal_version() { return release(); }

void spirv_legal_free(char *text) { std::free(text); }

spirv_legal_device *spirv_legal_device_create(const spirv_legal_target *target,
                                              const spirv_legal_bytes *files, size_t file_count,
                                              char **error) {
  return orError(error, [&] {
    const spirv_legal_target given = target ? *target : spirv_legal_target{};
    return new spirv_legal_device{targetFrom(given, filesOf(files, file_count)),
                                  given.environment ? given.environment : ""};
  });
}

void spirv_legal_device_destroy(spirv_legal_device *device) { delete device; }

char *spirv_legal_list_targets(const spirv_legal_bytes *files, size_t file_count, char **error) {
  return orError(error, [&] {
    Catalog catalog;
    std::string lines;
    const Catalog::Loaded loaded =
        file_count ? loadFiles(catalog, filesOf(files, file_count)) : Catalog::Loaded{};
    // A file's target may have the name of a built-in one, which follows it.
    auto unlisted = loaded.names;
    for (const Catalog::Entry &entry : catalog.entries())
      if (file_count == 0 || unlisted.erase(entry.profile.name))
        lines += entry.profile.name + '\n';
    return copyForC(lines);
  });
}

spirv_legal_options *spirv_legal_options_create(const spirv_legal_device *device, uint32_t flags,
                                                char **error) {
  return orError(error, [&] {
    if (flags & ~kKnownFlags)
      fail("this release doesn't know the flags ", std::to_string(flags & ~kKnownFlags));
    Options options{.warningsAreErrors = (flags & SPIRV_LEGAL_WERROR) != 0,
                    .reportRequirements = (flags & SPIRV_LEGAL_REQUIREMENTS) != 0,
                    .validate = (flags & SPIRV_LEGAL_VALIDATE) != 0};
    for (const auto &[flag, pass] : kPassFlags)
      if (flags & flag)
        options.passes.push_back(pass);
    if (device) {
      options.target = device->target;
      options.validationEnvironment = device->environment;
    }
    return new spirv_legal_options{std::move(options)};
  });
}

void spirv_legal_options_destroy(spirv_legal_options *options) { delete options; }

bool spirv_legal_options_keep_entry_point(spirv_legal_options *options, const char *name,
                                          char **error) {
  return changeOptions(options, error,
                       [&](Options &to) { to.entryPoints.emplace_back(nonNull(name, "name")); });
}

bool spirv_legal_options_set_spec_constant(spirv_legal_options *options, uint32_t spec_id,
                                           const char *value, char **error) {
  return changeOptions(options, error,
                       [&](Options &to) { to.specConstants[spec_id] = nonNull(value, "value"); });
}

bool spirv_legal_options_disable_warning(spirv_legal_options *options, const char *rule,
                                         char **error) {
  return changeOptions(options, error, [&](Options &to) {
    const std::string_view name = nonNull(rule, "rule");
    if (!std::ranges::count(allRules(), name, &RuleInfo::name))
      fail("there is no rule '", name, "'");
    to.disabledWarnings.emplace(name);
  });
}

bool spirv_legal_options_set_max_uses(spirv_legal_options *options, size_t count, char **error) {
  return changeOptions(options, error, [&](Options &to) { to.maxUses = count; });
}

bool spirv_legal_options_set_input_version(spirv_legal_options *options, const char *version,
                                           char **error) {
  return changeOptions(options, error, [&](Options &to) {
    to.inputVersion = Version::parse(nonNull(version, "version"));
  });
}

spirv_legal_module *spirv_legal_module_create(const void *bytes, size_t size, const char *name,
                                              const spirv_legal_options *options, char **error) {
  return orError(error, [&] {
    auto made = std::make_unique<spirv_legal_module>(spirv_legal_module{
        Module(std::string(viewOf({bytes, size}, "bytes")), readOptionsOf(orDefaults(options))),
        name ? name : "module"});
    made->entryPointsForC.reserve(made->entryPoints.size());
    for (const std::string &entryPoint : made->entryPoints)
      made->entryPointsForC.push_back(entryPoint.c_str());
    return made.release();
  });
}

void spirv_legal_module_destroy(spirv_legal_module *module) { delete module; }

spirv_legal_strings spirv_legal_module_entry_points(const spirv_legal_module *module) {
  if (!module)
    return {};
  return {module->entryPointsForC.data(), module->entryPointsForC.size()};
}

const spirv_legal_report *spirv_legal_run(const spirv_legal_module *module,
                                          const spirv_legal_options *options, char **error) {
  return orError(error, [&] {
    const spirv_legal_module &input = *nonNull(module, "module");
    return makeReport({input.name, input.module.process(orDefaults(options))});
  });
}
