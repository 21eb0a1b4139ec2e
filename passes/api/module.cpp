#include "spirv-legal/module.h"

#include "api/explain.h"
#include "api/pipeline.h"
#include "api/unreadable.h"
#include "api/verdict.h"
#include "support/text.h"
#include "targets/environments.h"

namespace spirv_legal {
namespace {

std::shared_ptr<const AnalyzedModule> analyzeOwned(std::string bytes, const ReadOptions &options) {
  struct Owner {
    Owner(std::string text, const ReadOptions &options)
        : bytes(std::move(text)), analyzed(bytes, options.version, options.highestVersion) {}

    const std::string bytes;
    const AnalyzedModule analyzed;
  };
  const auto owner = std::make_shared<const Owner>(std::move(bytes), options);
  return {owner, &owner->analyzed};
}

/// Gathers what `run` writes into the result.
template <typename Run> Result withOutput(const Run &run) {
  std::string output;
  Result result = run([&](std::span<const std::string_view> pieces) { output = join(pieces, ""); });
  result.output = std::move(output);
  return result;
}

} // namespace

Module::Module(std::string bytes, const ReadOptions &options)
    : analyzed_(analyzeOwned(std::move(bytes), options)) {}

Module Module::borrowing(std::string_view bytes, const ReadOptions &options) {
  return Module(
      std::make_shared<const AnalyzedModule>(bytes, options.version, options.highestVersion));
}

Version Module::version() const { return analyzed_->document.module().version(); }

std::vector<std::string> Module::entryPoints() const {
  std::vector<std::string> names;
  for (Instruction entryPoint : analyzed_->document.module().entryPoints())
    names.emplace_back(op::EntryPoint{entryPoint}.name());
  return names;
}

Result Module::check(const Target &target) const { return process({.target = target}); }

Requirements Module::requirements() const { return explainRequirements(Draft(*analyzed_), {}); }

Requirements Module::requirements(std::string_view entryPoint) const {
  const Options options{.entryPoints = {std::string(entryPoint)}};
  return explainRequirements(runPasses(*analyzed_, options).draft, options);
}

Result Module::transform(std::vector<Pass> passes, const Target &target) const {
  return process({.target = target, .passes = std::move(passes)});
}

Result Module::process(const Options &options) const {
  return withOutput([&](const ModuleWriter &write) { return process(options, write); });
}

Result Module::process(const Options &options, const ModuleWriter &write) const {
  return orUnreadable([&] { return judge(*analyzed_, options, write); });
}

ReadOptions readOptionsOf(const Options &options) {
  const std::string &environment = options.validationEnvironment;
  return {options.inputVersion,
          environment.empty() ? kLatestVersion : highestVersionIn(environment)};
}

Result process(std::string_view input, const Options &options) {
  return withOutput([&](const ModuleWriter &write) { return process(input, options, write); });
}

Result process(std::string_view input, const Options &options, const ModuleWriter &write) {
  return orUnreadable(
      [&] { return Module::borrowing(input, readOptionsOf(options)).process(options, write); });
}

} // namespace spirv_legal
