#pragma once

#include <string>
#include <vector>

namespace spirv_legal::tool {

struct FoundInput {
  std::string path;
  /// Why it can't be read, where the walk already knows.
  std::string error;
};

/// The modules below a folder, sorted; any other path itself. Never empty.
std::vector<FoundInput> expandFolder(const std::string &path);

/// Keeps the first name of each file, so that two threads never rewrite one.
void dropRepeats(std::vector<FoundInput> &inputs);

} // namespace spirv_legal::tool
