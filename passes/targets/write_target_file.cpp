#include "spirv-legal/catalog.h"
#include "support/json_writer.h"
#include "targets/claims.h"
#include "targets/profile.h"

namespace spirv_legal {
namespace {

template <typename Key, typename Name>
OrderedJson exceptionsIn(const SupportTable<Key> &table, const Name &nameOfKey) {
  OrderedJson object = OrderedJson::object();
  for (const auto &[key, support] : table.listed)
    if (support != table.others)
      object[nameOfKey(key)] = nameOf(support);
  return object;
}

OrderedJson describe(const Profile &profile) {
  OrderedJson target{{"name", profile.isExtensionList() ? "any" : profile.name}};
  for (const Profile &member : profile.members)
    target["members"].push_back(member.name);
  for (const auto &[key, value] : {std::pair("title", &profile.title),
                                   {"vendor", &profile.vendor},
                                   {"kind", &profile.kind},
                                   {"api", &profile.api}})
    if (!value->empty())
      target[key] = *value;
  for (const auto &[feature, setting] : profile.settings)
    if (isMode(feature))
      target["modes"][feature] = nameOf(setting);
  for (const auto &[property, limit] : profile.limits) {
    const PropertyInfo &info = infoOf(property);
    target["limits"][info.name] = limit && property != Property::SpirvVersion
                                      ? OrderedJson(*limit)
                                      : OrderedJson(info.format(limit));
  }
  if (const auto &sizes = profile.subGroupSizes)
    target["subGroupSizes"] = sizes->empty() ? OrderedJson("unknown") : OrderedJson(*sizes);
  target["capabilities"] = exceptionsIn(profile.capabilities, [](std::uint32_t capability) {
    return grammar::nameOf(static_cast<Capability>(capability));
  });
  target["otherCapabilities"] = nameOf(profile.capabilities.others);
  target["extensions"] = exceptionsIn(profile.extensions, std::identity());
  target["otherExtensions"] = nameOf(profile.extensions.others);
  if (OrderedJson features = exceptionsIn(profile.features, std::identity()); !features.empty())
    target["deviceFeatures"] = std::move(features);
  for (std::string_view name : kAddressWidths)
    if (profile.features.listed.contains(name))
      target["deviceFeatures"][name] = nameOf(profile.features.of(name));
  if (profile.features.others != Support::Supported)
    target["otherDeviceFeatures"] = nameOf(profile.features.others);
  for (const auto &[name, limit] : profile.deviceLimits)
    target["deviceLimits"][name] = limit ? OrderedJson(*limit) : OrderedJson("unknown");
  return target;
}

bool needsFormat2(const OrderedJson &target) {
  return std::ranges::any_of(kKeysOfFormat2,
                             [&](std::string_view key) { return target.contains(key); });
}

} // namespace

std::string writeTargetFile(const Target &target) {
  const Profile whole = flatten(target);
  OrderedJson targets = OrderedJson::array({describe(whole)});
  for (const Profile &member : whole.members)
    targets.push_back(describe(member));
  // The lowest format that will do, so that older releases can read it.
  const unsigned format = std::ranges::any_of(targets, needsFormat2) ? 2 : 1;
  return writeJson({{"format", format}, {"targets", std::move(targets)}});
}

} // namespace spirv_legal
