#include "spirv-legal/baseline.h"

#include "api/baseline_limits.h"
#include "api/pipeline.h"
#include "api/unreadable.h"
#include "module/resources.h"
#include "rules/device/limit_demands.h"
#include "support/text.h"
#include "targets/claims.h"
#include "targets/profile.h"
#include "targets/vulkan_registry.h"

namespace spirv_legal {
namespace {

/// What a module that states no size asks for.
constexpr std::pair<Property, std::uint64_t> kLeastLimits[] = {
    {Property::SpirvVersion, 0},   {Property::WorkGroupSize, 1},  {Property::WorkGroupSizeX, 1},
    {Property::WorkGroupSizeY, 1}, {Property::WorkGroupSizeZ, 1}, {Property::WorkGroupMemory, 0}};

std::string apiFor(const Analysis &analysis, const Target &target) {
  const auto environment =
      std::ranges::find(target.profiles, Profile::Source::Environment, &Profile::source);
  if (environment != target.profiles.end())
    return environment->api;
  return analysis.kind.shader ? "vulkan" : "";
}

/// For a check by the API's rules, on a device that has everything.
Options checkingFor(const std::string &api, Options options) {
  options.passes.clear();
  options.entryPoints.clear();
  if (api == "vulkan" && !isVulkan(options.target))
    options.target.profiles.push_back({.name = api, .api = api});
  return options;
}

/// No number bounds a size that a kernel's argument sets.
std::uint64_t amountOf(const Quantity &size) {
  return size.dependsOnArgument ? kNoLimit : size.value;
}

} // namespace

Result Baseline::add(const std::string &name, const Module &module, const Options &options) {
  return orUnreadable([&] {
    const AnalyzedModule &input = analyzedOf(module);
    const std::string api = apiFor(input.analysis, options.target);
    Result result = module.process(checkingFor(api, options));
    if (result.status != Status::Legal)
      return result;
    Baseline own = of(input, options);
    if (!api.empty())
      own.apis_ = {api};
    else if (hasErrors(runPasses(input, checkingFor("vulkan", options)).problems))
      own.notForVulkan_ = {name};
    add(own);
    return result;
  });
}

Baseline Baseline::of(const AnalyzedModule &input, const Options &options) {
  const ModuleView &module = input.document.module();
  Baseline baseline;
  for (Capability capability : grammar::withImplied(module.declarations().capabilities)) {
    if (!grammar::find(capability))
      fail("a baseline can't name capability ", toWord(capability),
           ", which is unknown to this release");
    baseline.capabilities_.insert(toWord(capability));
  }
  for (const std::string &extension : module.declarations().extensions) {
    if (!grammar::findExtension(extension))
      fail("a baseline can't name the extension ", quote(extension),
           ", which is unknown to this release");
    baseline.extensions_.insert(extension);
  }
  const AddressingModel addressing = op::MemoryModel{module.memoryModel()}.addressingModel();
  if (addressing == AddressingModel::Physical32 || addressing == AddressingModel::Physical64)
    baseline.featureNeeds_.insert(
        FeatureNeed{{}, {std::string(kAddressWidths[addressing == AddressingModel::Physical64])}});
  if (!input.analysis.kind.shader || apiFor(input.analysis, options.target) == "vulkan")
    baseline.addFeatures(input);
  baseline.addSizes(input, options);
  return baseline;
}

void Baseline::addFeatures(const AnalyzedModule &input) {
  const ModuleView &module = input.document.module();
  for (const Requirement &requirement : deviceRequirements(module, input.analysis))
    if (!requirement.features.empty())
      featureNeeds_.insert(FeatureNeed{std::string(requirement.onlyWithFeature),
                                       {requirement.features.begin(), requirement.features.end()}});
  if (!input.analysis.kind.shader)
    return;
  for (Capability capability : module.declarations().capabilities) {
    const std::vector<Enabler> enablers = enablersOf(capability);
    const std::vector<std::string_view> features = namesIn(enablers, &Enabler::feature);
    if (!features.empty() && !std::ranges::count(features, ""))
      featureNeeds_.insert(FeatureNeed{{}, {features.begin(), features.end()}});
  }
}

void Baseline::addSizes(const AnalyzedModule &input, const Options &options) {
  const ModuleView &module = input.document.module();
  raise(Property::SpirvVersion, module.version().minor);
  for (const EntryPointResources &entry : measureEntryPoints(module, options.specConstants)) {
    if (entry.subGroupSize)
      subGroupSizes_.insert(*entry.subGroupSize);
    if (!hasComputeLimits(module, entry))
      continue;
    raise(Property::WorkGroupMemory, amountOf(entry.workGroupMemory));
    if (const std::vector<Quantity> &size = entry.workGroupSize; !size.empty()) {
      raise(Property::WorkGroupSize, amountOf(size[0] * size[1] * size[2]));
      raise(Property::WorkGroupSizeX, amountOf(size[0]));
      raise(Property::WorkGroupSizeY, amountOf(size[1]));
      raise(Property::WorkGroupSizeZ, amountOf(size[2]));
    }
  }
  for (const LimitDemand &demand : limitDemands(module, options.specConstants))
    widen(std::string(demand.limit), demand.amount);
}

void Baseline::raise(Property property, std::uint64_t amount) {
  limits_[property] = std::max(limits_[property], amount);
}

void Baseline::widen(const std::string &deviceLimit, std::int64_t amount) {
  std::int64_t &limit = deviceLimits_[deviceLimit];
  limit = isLowerBound(deviceLimit) ? std::min(limit, amount) : std::max(limit, amount);
}

void Baseline::add(const Baseline &other) {
  auto unite = [](auto &ours, const auto &theirs) { ours.insert(theirs.begin(), theirs.end()); };
  unite(apis_, other.apis_);
  unite(notForVulkan_, other.notForVulkan_);
  unite(capabilities_, other.capabilities_);
  unite(extensions_, other.extensions_);
  unite(featureNeeds_, other.featureNeeds_);
  unite(subGroupSizes_, other.subGroupSizes_);
  for (const auto &[property, amount] : other.limits_)
    raise(property, amount);
  for (const auto &[limit, amount] : other.deviceLimits_)
    widen(limit, amount);
}

/// Needs with the fewest alternatives choose first, since what they take may serve the rest. A
/// choice may bring a further need into force.
std::set<std::string> Baseline::chooseFeatures() const {
  std::vector<FeatureNeed> needs(featureNeeds_.begin(), featureNeeds_.end());
  std::ranges::stable_sort(needs, {},
                           [](const FeatureNeed &need) { return need.alternatives.size(); });
  std::set<std::string> chosen;
  auto isUnmet = [&](const FeatureNeed &need) {
    return (need.onlyWith.empty() || chosen.contains(need.onlyWith)) &&
           std::ranges::none_of(need.alternatives,
                                [&](const std::string &name) { return chosen.contains(name); });
  };
  for (auto need = needs.begin(); (need = std::ranges::find_if(needs, isUnmet)) != needs.end();)
    chosen.insert(need->alternatives.front());
  return chosen;
}

Target Baseline::target() const {
  if (apis_.size() > 1)
    fail("no single target supports modules for ", listOf({apis_.begin(), apis_.end()}));
  Profile profile{.name = "baseline", .api = apis_.empty() ? "" : *apis_.begin()};
  if (profile.api == "vulkan" && !notForVulkan_.empty())
    fail("no single target supports both the shaders and ", quote(*notForVulkan_.begin()),
         ", which Vulkan's rules forbid");

  auto allowOnly = [](auto &table, const auto &keys) {
    table.others = Support::Unsupported;
    for (const auto &key : keys)
      table.listed[key] = Support::Supported;
  };
  allowOnly(profile.capabilities, capabilities_);
  allowOnly(profile.extensions, extensions_);
  allowOnly(profile.features, chooseFeatures());
  if (std::ranges::any_of(kAddressWidths, [&](std::string_view name) {
        return profile.features.listed.contains(name);
      }))
    for (std::string_view name : kAddressWidths)
      profile.features.listed.emplace(name, Support::Unsupported);

  for (const auto &[property, least] : kLeastLimits) {
    const auto found = limits_.find(property);
    if (const std::uint64_t limit = found == limits_.end() ? least : std::max(least, found->second);
        limit != kNoLimit)
      profile.limits[property] = limit;
  }
  // An empty set would mean that the sizes are unknown.
  profile.subGroupSizes = subGroupSizes_.empty() ? std::set{1U} : subGroupSizes_;
  if (profile.api == "vulkan") {
    profile.deviceLimits.insert(deviceLimits_.begin(), deviceLimits_.end());
    for (std::string_view limit : kDemandedLimits)
      profile.deviceLimits.emplace(limit, 0);
  }
  return {{std::move(profile)}};
}

} // namespace spirv_legal
