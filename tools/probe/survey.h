#pragma once

#include <string>
#include <vector>

namespace probe {

/// What one API's drivers say.
struct Survey {
  /// For each device that takes SPIR-V, JSON that Catalog::load reads.
  std::vector<std::string> documents;
  /// Why there is no device, or why one is left out.
  std::vector<std::string> notes;
};

// These throw std::runtime_error if a driver fails. A missing loader or driver is only a note.

/// Its documents are in the format of `clinfo --json`.
Survey surveyOpenCl();
/// Its documents are Vulkan Profiles files.
Survey surveyVulkan();

/// Runs a survey in a process of its own. Drivers print on standard output, crash, and bring copies
/// of LLVM that clash with each other.
Survey inChildProcess(Survey (*survey)());

} // namespace probe
