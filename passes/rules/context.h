// What a family of rules is given, and how it states a requirement.
#pragma once

#include "module/types.h"
#include "rules/analysis.h"

#include <initializer_list>

namespace spirv_legal {

/// A Requirement as a rule writes it.
struct Need {
  const Rule &rule;
  std::string_view subject;
  std::initializer_list<Capability> capabilities;
  std::initializer_list<std::string_view> extensions;
  std::optional<Version> version;
  Level level = Level::Error;
  std::string_view predicate;
  /// Appended to the subject, by rules that serve several types.
  std::string_view subjectEnd;
  // For device rules. These strings must outlive the analysis.
  std::initializer_list<std::string_view> features;
  std::string_view onlyWithFeature, vuid;
};

class Context {
public:
  Context(const ModuleView &module, Analysis &analysis)
      : module(module), kind(analysis.kind), analysis_(analysis) {}

  void require(Instruction use, const Need &need);
  /// The use may rely on these capabilities, so --trim must leave them.
  void keep(Instruction use, std::initializer_list<Capability> capabilities);
  /// Warns of something whose needs we can't see, which also stops --trim.
  void cannotAnalyze(Instruction use, const Rule &rule, const std::string &subject,
                     std::string_view predicate);

  /// Work too costly for every module. It runs once, after the pass over the instructions, with
  /// all those that asked for it.
  using FollowUp = void (*)(Context &, std::span<const Instruction>);
  void defer(FollowUp followUp, Instruction cause);
  void runDeferred();

  /// For requirements that are built once and then used by index.
  std::uint32_t add(Requirement requirement);
  void addUse(std::uint32_t requirement, Instruction use) {
    analysis_.requirements[requirement].uses.push_back(module.offsetOf(use));
  }

  const ModuleView &module;
  const ModuleKind kind;

private:
  struct Known {
    std::uint64_t digest;
    std::uint32_t requirement;
  };

  Analysis &analysis_;
  std::vector<Known> known_;
  std::map<std::string, std::uint32_t> unanalyzed_;
  std::vector<std::pair<FollowUp, std::vector<Instruction>>> deferred_;
};

/// Whether a family wants to see more instructions with the same opcode. The answer must depend
/// only on the opcode and on the module as a whole.
enum class Interest : std::uint8_t { None, Again };

struct RuleFamily {
  std::initializer_list<const Rule *> rules;
  /// The capabilities that only this family asks for. It must see every use of them, since --trim
  /// removes those that it doesn't ask for.
  std::initializer_list<Capability> capabilities;
  Interest (*visit)(Context &, Instruction) = nullptr;
  /// Called once, for rules that start from the module rather than from an opcode.
  void (*visitModule)(Context &) = nullptr;
  /// The opcodes for which it picks one capability from the grammar's list.
  bool (*refines)(Op) = nullptr;
};

extern const RuleFamily kArithmeticRules, kAtomicRules, kBFloat16Rules, kBuiltInRules,
    kDescriptorRules, kGroupRules, kImageRules, kMatrixRules, kModuleRules, kNarrowTypeRules,
    kPointerRules, kSmallTypeRules, kTypeRules, kVersionRules;

inline constexpr const RuleFamily *kFamilies[] = {
    &kModuleRules, &kTypeRules,    &kSmallTypeRules,  &kBFloat16Rules,  &kNarrowTypeRules,
    &kAtomicRules, &kImageRules,   &kPointerRules,    &kBuiltInRules,   &kGroupRules,
    &kMatrixRules, &kVersionRules, &kArithmeticRules, &kDescriptorRules};

} // namespace spirv_legal
