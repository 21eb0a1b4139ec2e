#pragma once

#include <filesystem>
#include <span>
#include <vector>

namespace lavapipe {

/// These throw an error that names the file.
std::vector<char> readFile(const std::filesystem::path &path);
void writeFile(const std::filesystem::path &path, std::span<const char> bytes);

} // namespace lavapipe
