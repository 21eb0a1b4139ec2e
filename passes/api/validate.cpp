#include "api/validate.h"

#include "api/isolated.h"
#include "api/validator_settings.h"
#include "formats/spirv_tools.h"
#include "module/operands.h"
#include "module/types.h"
#include "support/text.h"
#include "transforms/legalize/driver.h"

namespace spirv_legal {
namespace {

Problem skipped(std::string_view reason) {
  return {Severity::Warning, kNotValidated, concat("validation was skipped: ", reason)};
}

/// Widening would make these valid, and so hide them from the validator.
std::vector<Offset> usesThatMixFloatTypes(const Subject &subject) {
  const ModuleView &module = subject.module;
  std::vector<Offset> mixed;
  for (const Requirement &requirement : subject.analysis.requirements) {
    if (!std::ranges::count(requirement.capabilities, Capability::BFloat16ArithmeticINTEL))
      continue;
    for (Offset offset : requirement.uses) {
      const Instruction use = module.at(offset);
      bool hasOtherFloat = false;
      forEachUsedId(module, use, [&](unsigned at) {
        const Instruction type =
            scalarOf(module, at == op::ExtInst::kResultTypeAt ? module.definition(use.resultType())
                                                              : module.typeOf(use[at]));
        hasOtherFloat |=
            type.is(Op::TypeFloat) && !(module.traits(type.result()) & trait::kBFloat16);
      });
      if (hasOtherFloat &&
          (!use.isExtInst() || op::ExtInst{use}.instruction() != toWord(OpenCLStd::Printf)))
        mixed.push_back(offset);
    }
  }
  std::ranges::sort(mixed);
  return mixed;
}

/// Whether a failure to parse may be SPIRV-Tools' shortcoming rather than the module's.
bool goesBeyondSpirvTools(const Subject &subject) {
  for (Instruction instruction : subject.module.instructions())
    if (const grammar::Entry *entry = grammar::find(instruction.op()); entry && entry->unofficial)
      return true;
  return !subject.analysis.isComplete ||
         std::ranges::any_of(subject.declared.capabilities, [](Capability capability) {
           const grammar::Entry *entry = grammar::find(capability);
           return !entry || entry->unofficial;
         });
}

/// Leaves a wide margin: the validator usually takes several megabytes a second.
Budget budgetFor(std::span<const Word> words) {
  constexpr unsigned kLeastSeconds = 10;
  constexpr std::size_t kBytesPerSecond = std::size_t{16} << 10;
  constexpr std::size_t kLeastMemory = std::size_t{2} << 30;
  constexpr std::size_t kMemoryPerByte = 256;
  return {kLeastSeconds + static_cast<unsigned>(words.size_bytes() / kBytesPerSecond),
          kLeastMemory + (kMemoryPerByte * words.size_bytes())};
}

/// Starts a complaint about a module that SPIRV-Tools could parse, or could not.
constexpr std::string_view kParsed = "P", kUnparsed = "U";

/// The validator trusts parts of a module that it hasn't checked yet, so a bad one can crash it.
/// The answer is empty for a valid module.
IsolatedOutcome runValidator(std::span<const Word> words, const ValidatorSettings &settings) {
  // Loading SPIRV-Tools takes locks, so do that here, with a module that it refuses at once.
  spirv_tools::validate(words.first(1), settings.environment);
  return runIsolated(
      [&] {
        const std::optional<spirv_tools::Complaint> complaint =
            spirv_tools::validate(words, settings.environment, settings.allowances);
        return complaint ? concat(complaint->parsed ? kParsed : kUnparsed, complaint->message) : "";
      },
      budgetFor(words));
}

std::optional<Problem> complaintAbout(const Draft &widened, const ValidatorSettings &settings) {
  const auto [complaint, failure] = runValidator(widened.words(), settings);
  if (!failure.empty())
    return Problem(Severity::Error, kNotValidated, concat("SPIRV-Tools' validator ", failure));
  if (complaint.empty())
    return std::nullopt;
  const std::vector<std::string_view> lines =
      split(std::string_view(complaint).substr(kParsed.size()), '\n');
  if (complaint.starts_with(kUnparsed) && goesBeyondSpirvTools(widened.subject()))
    return skipped(concat("SPIRV-Tools can't parse the module: ", lines[0]));

  Problem problem(Severity::Error, kInvalid, std::string(lines[0]));
  for (std::string_view line : std::span(lines).subspan(1))
    if (std::size_t first = line.find_first_not_of(' '); first != std::string_view::npos)
      problem.diagnostic.notes.emplace_back(line.substr(first));
  if (widened.wasRewritten())
    problem.diagnostic.notes.emplace_back(
        "the validator saw a copy with its bfloat16 arithmetic widened to 32 bits");
  return problem;
}

} // namespace

std::optional<Problem> validate(const Draft &draft, const Options &options) {
  if (std::vector<Offset> mixed = usesThatMixFloatTypes(draft.subject()); !mixed.empty())
    return Problem(Severity::Error, kInvalid,
                   "this instruction mixes bfloat16 with another floating-point type",
                   std::move(mixed));
  const std::vector<Word> words = draft.words();
  const AnalyzedModule copy(bytesOf(words), std::nullopt);
  const Profile validator =
      extensionListProfile({"all,-SPV_INTEL_bfloat16_arithmetic,-SPV_EXT_bfloat16_arithmetic"});
  Draft widened(copy);
  // Fixing warnings could hide from the validator what the module really declares.
  RuleNames everyRule;
  for (const RuleInfo &rule : allRules())
    everyRule.emplace(rule.name);
  if (const Problems refusals = legalize(widened, {{validator}}).refusals; !refusals.empty())
    return skipped(refusals.front().diagnostic.message);
  Declarations declared = widened.declared();
  declared.add(resolve(widened.subject(), {{validator}}, everyRule).additions);
  widened.declare(std::move(declared));

  for (const ValidatorSettings &settings : validatorSettings(options, widened.module().version()))
    if (std::optional<Problem> problem = complaintAbout(widened, settings))
      return problem;
  return std::nullopt;
}

} // namespace spirv_legal
