#include "spirv-legal/device_list.h"

#include "spirv-legal/catalog.h"
#include "support/json_writer.h"
#include "support/text.h"

#include <algorithm>

namespace spirv_legal {

std::string writeTargetFile(std::span<const Profile> devices) {
  if (devices.empty())
    fail("a target file needs at least one device");
  OrderedJson file{{"format", 0}};
  std::map<std::string, unsigned> lastSuffixes;
  for (const Profile &device : devices) {
    if (!device.members.empty())
      fail(quote(device.name), " is a generic target, not a device");
    Target target{{device}};
    std::string &name = target.profiles.front().name;
    while (!lastSuffixes.emplace(name, 1).second)
      name = concat(device.name, "-", ++lastSuffixes[device.name]);
    const OrderedJson single = OrderedJson::parse(writeTargetFile(target));
    file["format"] = std::max(file["format"], single["format"]);
    file["targets"].push_back(single["targets"].front());
  }
  return writeJson(file);
}

} // namespace spirv_legal
