// Checks and rewrites a module in one call; module.h is for asking many times. Safe to call from
// many threads at once.
#pragma once

#include "spirv-legal/requirements.h"
#include "spirv-legal/target.h"

#include <functional>
#include <span>

namespace spirv_legal {

enum class Pass : std::uint8_t {
  /// Adds the missing declarations that the target allows.
  Fix,
  /// Removes declarations that are provably unused.
  Trim,
  /// Rewrites the uses that the target can't take, then fixes.
  Legalize,
  /// Removes each entry point and export that has an error on the target, with a warning.
  DropUnsupported,
};

struct Options {
  Target target;
  /// Their order here doesn't matter: they run as Legalize, DropUnsupported, Fix, Trim. The result
  /// is checked last.
  std::vector<Pass> passes;
  /// Before the passes, keep only these entry points or exports, and what they reach. Empty keeps
  /// all. An unknown name gives Status::Unreadable.
  std::vector<std::string> entryPoints;
  /// For assembly that states no version. If unset, llc's text is taken as 1.4 and other assembly
  /// as the latest, but neither as more than `validationEnvironment` takes.
  std::optional<Version> inputVersion;
  /// Values of specialization constants, by their SpecId, to judge with: "16", "-1", "0x10", "0.5"
  /// or "true". They change no output.
  std::map<std::uint32_t, std::string> specConstants;
  bool warningsAreErrors = false;
  /// Rules whose warnings are neither reported nor fixed.
  std::set<std::string, std::less<>> disabledWarnings;
  /// How many of its uses a diagnostic describes.
  std::size_t maxUses = 4;
  /// An error about a type or another global lists the instructions that use it. With this, every
  /// diagnostic does, but only one instruction in each function.
  bool traceGlobalsToFunctions = false;
  bool reportRequirements = false;
  /// Run SPIRV-Tools' validator on a module that passes the check.
  bool validate = false;
  /// One of spirv-val's names. If it is empty, the module's version decides.
  std::string validationEnvironment;
};

/// The values are the tool's exit codes.
enum class Status : std::uint8_t { Legal = 0, Illegal = 1, Unreadable = 2 };

/// A lowering that the Legalize pass applied.
struct AppliedLowering {
  std::string name;
  /// How many uses it rewrote.
  std::size_t uses = 0;
};

struct Result {
  Status status = Status::Legal;
  /// Their places are in the input, whatever the passes did.
  std::vector<Diagnostic> diagnostics;
  /// The module after the passes, in the form of the input. Empty unless it is legal, and there was
  /// a pass or a choice of entry points.
  std::string output;
  /// What the passes declared that the input didn't. Empty unless there is output.
  std::vector<std::string> addedCapabilities, addedExtensions;
  /// In the order in which each was first applied. Empty unless there is output.
  std::vector<AppliedLowering> lowerings;
  /// Of the module after the passes, if the options ask for them.
  std::optional<Requirements> requirements;

  static Result unreadable(std::string cause);
};

/// `input` is a binary in either byte order, a hex dump, assembly, or llc's text. Bad input gives
/// Status::Unreadable rather than an exception.
Result process(std::string_view input, const Options &options = {});

/// Takes a module in consecutive pieces, which last only for the call.
using ModuleWriter = std::function<void(std::span<const std::string_view> pieces)>;

/// Gives `write` what would have been Result::output, which spares a copy of the module. An Error
/// from it gives Status::Unreadable.
Result process(std::string_view input, const Options &options, const ModuleWriter &write);

} // namespace spirv_legal
