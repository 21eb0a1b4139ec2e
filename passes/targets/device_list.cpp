#include "spirv-legal/device_list.h"

#include "support/text.h"
#include "targets/write_target_file.h"

namespace spirv_legal {

std::string writeTargetFile(std::span<const Profile> devices) {
  if (devices.empty())
    fail("a target file needs at least one device");
  std::vector<Profile> renamed;
  std::map<std::string, unsigned> lastSuffixes;
  for (const Profile &device : devices) {
    if (!device.members.empty())
      fail(quote(device.name), " is a generic target, not a device");
    std::string &name = renamed.emplace_back(device).name;
    while (!lastSuffixes.emplace(name, 1).second)
      name = concat(device.name, "-", ++lastSuffixes[device.name]);
  }
  return writeProfiles(renamed);
}

} // namespace spirv_legal
