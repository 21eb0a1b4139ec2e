#include "resolve/known_support.h"

#include "module/instruction.h"

namespace spirv_legal {
namespace {

template <typename Key> void dropDoubtful(SupportTable<Key> &table) {
  auto settle = [](Support &support) {
    if (support != Support::Supported)
      support = Support::Unsupported;
  };
  settle(table.others);
  for (auto &[key, support] : table.listed)
    settle(support);
}

} // namespace

Target withKnownSupportOnly(const Target &target, const Declarations &spared) {
  Target known;
  for (const Profile &original : target.profiles) {
    Profile &profile = known.profiles.emplace_back(original);
    dropDoubtful(profile.capabilities);
    dropDoubtful(profile.extensions);
    for (Capability capability : spared.capabilities)
      profile.capabilities.listed[toWord(capability)] =
          original.capabilities.of(toWord(capability));
    for (const std::string &extension : spared.extensions)
      profile.extensions.listed[extension] = original.extensions.of(extension);
  }
  return known;
}

Declarations withPrerequisites(Declarations features) {
  features.capabilities = grammar::withImplied(features.capabilities);
  for (Capability capability : features.capabilities)
    if (const grammar::Entry *entry = grammar::find(capability))
      for (std::string_view extension : entry->extensions())
        features.extensions.emplace(extension);
  return features;
}

} // namespace spirv_legal
