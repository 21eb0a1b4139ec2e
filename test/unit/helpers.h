#pragma once

#include "formats/document.h"
#include "spirv-legal/process.h"
#include "support/text.h"

#include <fstream>
#include <gtest/gtest.h>
#include <sstream>

namespace spirv_legal::testing {

inline std::string readFile(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file.is_open()) << path;
  return (std::ostringstream() << file.rdbuf()).str();
}

inline std::string assemble(std::string_view text, Version version = kLatestVersion) {
  return std::string(bytesOf(Document(text, version).module().words()));
}

/// A library of kernel functions, around these lines.
inline std::string kernel(std::string_view globals, std::string_view body = "") {
  return concat("OpCapability Addresses\nOpCapability Linkage\nOpCapability Kernel\n"
                "%ocl = OpExtInstImport \"OpenCL.std\"\nOpMemoryModel Physical64 OpenCL\n",
                globals,
                "\n%void = OpTypeVoid\n%fn = OpTypeFunction %void\n"
                "%main = OpFunction %void None %fn\n%entry = OpLabel\n",
                body, "\nOpReturn\nOpFunctionEnd\n");
}

/// A binary with these words after its header.
inline std::string binary(std::vector<Word> words, Id bound = 100,
                          Version version = kLatestVersion) {
  words.insert(words.begin(), {kMagicNumber, versionWord(version), 0, bound, 0});
  return std::string(bytesOf(words));
}

inline std::set<std::string> rulesIn(const Result &result) {
  std::set<std::string> rules;
  for (const Diagnostic &diagnostic : result.diagnostics)
    rules.insert(diagnostic.rule);
  return rules;
}

/// The message of the Error that `action` throws; empty if it throws none.
template <typename Action> std::string errorFrom(const Action &action) {
  try {
    action();
  } catch (const Error &error) {
    return error.what();
  }
  return {};
}

inline ::testing::AssertionResult mentions(const std::string &text, std::string_view part) {
  if (text.find(part) != std::string::npos)
    return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "'" << text << "' doesn't mention '" << part << "'";
}

} // namespace spirv_legal::testing
