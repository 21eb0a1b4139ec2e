#include "resolve/known_support.h"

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

Target withKnownSupportOnly(const Target &target) {
  Target known = target;
  for (Profile &profile : known.profiles) {
    dropDoubtful(profile.capabilities);
    dropDoubtful(profile.extensions);
    dropDoubtful(profile.features);
  }
  return known;
}

} // namespace spirv_legal
