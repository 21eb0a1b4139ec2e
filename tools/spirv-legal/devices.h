// What --target and --target-file name. Failures throw Error.
#pragma once

#include "spirv-legal/catalog.h"
#include "spirv-legal/matrix.h"

namespace spirv_legal::tool {

struct DeviceArguments {
  std::vector<std::string> ids, files;
};

void loadTargetFiles(Catalog &catalog, const std::vector<std::string> &files);
/// The profiles to intersect. A file's target is among them unless an ID picks one of the file's.
std::vector<Profile> resolveDevices(Catalog &catalog, const DeviceArguments &arguments);
/// The same, where the catalog is of no further use.
std::vector<Profile> resolveDevices(const DeviceArguments &arguments);
/// A column for each ID, and for each target of a file that no ID picks from. A folder stands for
/// its .json files.
std::vector<MatrixColumn> resolveColumns(Catalog &catalog, const DeviceArguments &arguments);

} // namespace spirv_legal::tool
