// Strings that come from a module are its raw bytes. The functions in report.h make them safe.
#pragma once

#include "spirv-legal/remedy.h"
#include "spirv-legal/version.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace spirv_legal {

enum class Severity : std::uint8_t { Note, Warning, Error };

struct SourceLocation {
  std::string file;
  std::uint32_t line = 0;
  /// 0 if unknown.
  std::uint32_t column = 0;
};

/// An instruction of the input that asks for something.
struct Use {
  /// A plural noun phrase for what it does, such as "dot products of bfloat16".
  std::string subject;
  std::string instruction;
  /// The opcode's name, or the extended instruction's.
  std::string operation;
  /// Counted from 1, as spirv-val does.
  std::uint32_t index = 0;
  std::uint32_t wordOffset = 0;
  /// Empty outside functions.
  std::string function;
  /// Its place in an assembly input; 0 in a binary.
  std::uint32_t line = 0, column = 0;
  /// From OpLine or debug information.
  std::optional<SourceLocation> source;
};

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string rule;
  std::string message;
  /// The declarations that would satisfy it.
  std::vector<std::string> capabilities, extensions;
  /// Those of `extensions` that the target refuses.
  std::vector<std::string> forbiddenExtensions;
  /// The device features, any one of which would satisfy it, or the limit that it exceeds.
  std::vector<std::string> features;
  /// Vulkan's name for the rule, if it has one.
  std::string vuid;
  /// The version that would satisfy it.
  std::optional<Version> version;
  /// Whether the Fix pass fixes it.
  bool fixable = false;
  /// Whether the Legalize pass fixes it.
  bool legalizable = false;
  /// The first few uses, in module order.
  std::vector<Use> uses;
  std::size_t useCount = 0;
  /// For an error, the entry points and the exports that reach its uses.
  std::vector<std::string> entryPoints, exports;
  /// Related facts, such as why the target refuses it. They name no option.
  std::vector<std::string> notes;
  std::vector<Remedy> remedies;
};

struct RuleInfo {
  std::string_view name, summary;
};

std::vector<RuleInfo> allRules();

} // namespace spirv_legal
