// What a lowering is, and what the driver hands to it. See docs/adding-a-lowering.md.
#pragma once

#include "resolve/resolution.h"
#include "transforms/rewrite/retyping.h"

namespace spirv_legal {

enum class Exactness : std::uint8_t {
  /// The same bits, other than a NaN's payload.
  Exact,
  /// One of the results that the specification allows the original to give.
  WithinSpecification,
};

/// An instruction that asks for something that the target isn't known to have.
struct UnmetUse {
  Instruction instruction;
  /// The gravest of those that it asks for and that the lowering removes. Null for a use that
  /// only `moreUses` gives.
  const Requirement *requirement;
  /// It gets only a warning if it stays, so refusing it is no error.
  bool mayStay;
};

/// One run of one lowering over a module. If the lowering refuses anything, all that the run
/// emitted is thrown away, and the driver runs it again without the refused uses.
class Rewrite {
public:
  struct Refusal {
    Offset place;
    std::string reason;
  };

  /// All three must outlive it.
  Rewrite(const Subject &subject, const Environment &environment, std::span<const UnmetUse> uses)
      : subject_(subject), environment_(environment), uses_(uses), patch_(subject.module),
        builder_(subject.module, patch_) {}
  Rewrite(const Rewrite &) = delete;
  Rewrite &operator=(const Rewrite &) = delete;

  [[nodiscard]] const Subject &subject() const { return subject_; }
  [[nodiscard]] const ModuleView &module() const { return subject_.module; }
  /// Allows only what the target is known to have.
  [[nodiscard]] const Environment &environment() const { return environment_; }
  /// In module order, each instruction once.
  [[nodiscard]] std::span<const UnmetUse> uses() const { return uses_; }

  Builder &builder();
  /// Gives scalar types new declarations. Call it at most once, and before `builder`.
  Retyping &retype(std::span<const TypeChange> changes);

  /// Calls `lower` with each use's instruction, and puts what it emits in that one's place; with no
  /// code, the instruction goes with its names and decorations. `lower` returns why it can't
  /// rewrite the use, or an empty string.
  template <typename Lower> void replaceEachUse(const Lower &lower) {
    for (const UnmetUse &use : uses_) {
      builder().moveTo(use.instruction);
      const auto reason = lower(use.instruction);
      conclude(use.instruction, reason);
    }
  }
  /// `reason` follows "can't be rewritten: ". The place need not be one of the uses.
  void refuse(Instruction place, std::string_view reason);
  /// Counts uses for the report. If a run counts none, all that it was offered count.
  void countUses(std::size_t count = 1) { counted_ += count; }

  // For the driver.
  [[nodiscard]] const std::vector<Refusal> &refusals() const { return refusals_; }
  [[nodiscard]] std::size_t rewrittenUses() const;
  Patch finish();

private:
  void conclude(Instruction use, std::string_view reason);

  Subject subject_;
  const Environment &environment_;
  std::span<const UnmetUse> uses_;
  Patch patch_;
  Builder builder_;
  std::optional<Retyping> retyping_;
  std::vector<Refusal> refusals_;
  std::size_t counted_ = 0;
};

struct Lowering {
  /// Stable: reports show it.
  std::string_view name;
  /// Follows "this use of" in a refusal.
  std::string_view subject;
  Exactness exactness;
  /// What its new code may need of the target. Another lowering may remove that in turn.
  std::initializer_list<Capability> needs = {};
  /// Whether it rewrites the uses of this requirement. It must be cheap. May be null.
  bool (*removes)(const Subject &, const Requirement &) = nullptr;
  /// Uses that the target isn't known to take, though they have no unmet requirement. In module
  /// order. They may stay if it refuses them. May be null.
  std::vector<Offset> (*moreUses)(const Subject &, const Environment &) = nullptr;
  /// A capability that changes the meaning of the new code, and so goes as soon as it has run.
  std::optional<Capability> replaces;
  /// It also runs, with uses or without, while the module's version is above the target's.
  bool lowersVersion = false;
  void (*run)(Rewrite &);
};

/// In the order of application.
std::span<const Lowering *const> allLowerings();

/// Whether the requirement has one of these among its alternatives.
bool asksFor(const Requirement &requirement, std::initializer_list<Capability> capabilities);
bool asksFor(const Requirement &requirement, std::string_view extension);

} // namespace spirv_legal
