#include "support/text.h"
#include "targets/profile.h"

namespace spirv_legal {
namespace {

/// As in llc, the order within one list doesn't matter.
void applyList(Profile &profile, std::string_view list) {
  SupportTable<std::string> &table = profile.extensions;
  std::map<std::string_view, Support> named;
  for (std::string_view item : split(list, ',')) {
    if (item == "all") {
      table = {};
    } else if (item == "khr" || item == "KHR") {
      for (std::string_view name : grammar::extensionNames())
        if (name.starts_with("SPV_KHR_"))
          table.listed[std::string(name)] = Support::Supported;
    } else if (item.starts_with('+') || item.starts_with('-')) {
      const std::string_view name = item.substr(1);
      if (!grammar::findExtension(name))
        fail("unknown SPIR-V extension ", quote(name), suggestion(name, grammar::extensionNames()));
      const Support support = item[0] == '+' ? Support::Supported : Support::Unsupported;
      if (named.try_emplace(name, support).first->second != support)
        fail("the extension list both allows and disallows ", name);
    } else if (!item.empty()) {
      fail(quote(item), " in an extension list needs a sign: write +NAME, -NAME, all or khr");
    }
  }
  for (const auto &[name, support] : named) {
    table.listed[std::string(name)] = support;
    if (support == Support::Supported)
      profile.requested.emplace(name);
  }
}

} // namespace

Profile extensionListProfile(const std::vector<std::string> &lists) {
  Profile profile{.name = "--spirv-ext", .source = Profile::Source::ExtensionList};
  profile.extensions.others = Support::Unsupported;
  for (const std::string &list : lists)
    applyList(profile, list);
  return profile;
}

} // namespace spirv_legal
