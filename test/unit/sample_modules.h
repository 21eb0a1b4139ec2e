// Modules on which a fast path is compared with a plain one.
#pragma once

#include "module/module.h"

#include <functional>
#include <string>
#include <vector>

namespace spirv_legal::testing {

struct Sample {
  std::string name;
  std::vector<Word> words;
};

/// The assembly files among the tests and examples that hold one module, by path.
const std::vector<std::pair<std::string, std::string>> &sampleTexts();
/// Those, seeded random modules, and mutants of both. Some of the mutants don't scan.
const std::vector<Sample> &samples();
/// Visits the samples that scan, until a test fails.
void forEachSample(const std::function<void(const ModuleView &)> &visit);

} // namespace spirv_legal::testing
