// Takes over code generation for SPIR-V, and runs the library on its result.
#include "backend.h"
#include "prepare.h"
#include "reporter.h"
#include "spirv-legal/catalog.h"
#include "spirv-legal/error.h"
#include "spirv-legal/process.h"

#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>

namespace spirv_legal::plugin {
namespace {

namespace cl = llvm::cl;

// NOLINTBEGIN(bugprone-throwing-static-initialization): LLVM's options must be globals.
cl::opt<bool> checkOnly("spirv-legal-check-only",
                        cl::desc("Report missing SPIR-V declarations rather than add them"));
cl::opt<bool> legalize("spirv-legal-legalize",
                       cl::desc("Rewrite the uses of bfloat16 that the target can't take"));
cl::opt<std::string> targetId("spirv-legal-target", cl::value_desc("ID"),
                              cl::desc("Also check against this GPU, such as bmg or gfx90a"));
cl::list<std::string> disabledWarnings("spirv-legal-no-warn", cl::value_desc("rule"),
                                       cl::CommaSeparated,
                                       cl::desc("Neither report nor mend these rules' warnings"));
// NOLINTEND(bugprone-throwing-static-initialization)

Profile extensionProfile(std::span<const std::string_view> allowed) {
  // Extensions that --spirv-ext can't name are allowed only along with all that it can.
  return extensionListProfile({allowed.size() == llvmExtensions().size() ? "all"
                               : allowed.empty() ? ""
                                                 : "+" + llvm::join(allowed, ",+")});
}

Options optionsFor(const llvm::Triple &triple, std::span<const std::string_view> allowed) {
  if (checkOnly && legalize)
    throw Error("--spirv-legal-check-only and --spirv-legal-legalize exclude each other");
  Options options{.target = {{extensionProfile(allowed)}},
                  .inputVersion = versionOf(triple),
                  .maxUses = SIZE_MAX,
                  .traceGlobalsToFunctions = true};
  if (!targetId.empty())
    options.target.profiles.push_back(Catalog().resolve(targetId));
  if (!checkOnly)
    options.passes = {legalize ? Pass::Legalize : Pass::Fix};
  for (const std::string &rule : disabledWarnings) {
    if (!std::ranges::count(allRules(), rule, &RuleInfo::name))
      throw Error("--spirv-legal-no-warn names the unknown rule '" + rule + "'");
    options.disabledWarnings.insert(rule);
  }
  return options;
}

/// Nothing if the backend itself has failed.
std::optional<llvm::SmallString<0>> compile(llvm::Module &module, llvm::TargetMachine &machine,
                                            llvm::CodeGenFileType type,
                                            std::span<const std::string_view> more,
                                            const Reporter &reporter) {
  const std::unique_ptr<llvm::TargetMachine> lenient =
      more.empty() ? nullptr : machineAlsoAllowing(machine, more);

  const AbortGuard guard(reporter);
  llvm::SmallString<0> output;
  if (!generateCode(module, lenient ? *lenient : machine, type, output))
    throw Error("the SPIR-V backend can't write this type of file");
  if (module.getContext().getDiagHandlerPtr()->HasErrors)
    return std::nullopt;
  return output;
}

/// Returns whether there is output.
bool compileAndMend(llvm::Module &module, llvm::TargetMachine &machine, llvm::CodeGenFileType type,
                    llvm::raw_pwrite_stream &stream, const Reporter &reporter) {
  const std::vector<std::string_view> allowed = allowedExtensions();
  const Options options = optionsFor(machine.getTargetTriple(), allowed);
  std::vector<std::string_view> more = extensionsToAvertAbort(module);
  std::erase_if(more, [&](std::string_view name) { return llvm::is_contained(allowed, name); });
  const bool isSilent = type == llvm::CodeGenFileType::Null;
  const auto code =
      compile(module, machine, isSilent ? llvm::CodeGenFileType::ObjectFile : type, more, reporter);
  if (!code)
    return false;

  const Result result = process(code->str(), options);
  const bool isUnchecked = result.status == Status::Unreadable;
  // Output that we can't read may still go out, unless it exists only because we allowed more.
  const bool isUsable =
      isUnchecked
          ? !legalize && llvm::none_of(more, [&](auto name) { return code->str().contains(name); })
          : result.status == Status::Legal;
  if (isUnchecked)
    reporter.report(isUsable ? Severity::Warning : Severity::Error,
                    "spirv-legal can't check the backend's output: " +
                        result.diagnostics[0].message);
  else
    for (const Diagnostic &diagnostic : result.diagnostics)
      reporter.report(diagnostic);
  if (isUsable && !isSilent)
    stream << (checkOnly || isUnchecked ? code->str() : llvm::StringRef(result.output));
  return isUsable;
}

bool beforeCodeGen(llvm::Module &module, llvm::TargetMachine &machine, llvm::CodeGenFileType type,
                   llvm::raw_pwrite_stream &stream) {
  // With -stop-after and the like, the output is machine IR.
  if (!machine.getTargetTriple().isSPIRV() || llvm::TargetPassConfig::hasLimitedCodeGenPipeline())
    return false;
  const Reporter reporter(module);
  try {
    if (compileAndMend(module, machine, type, stream, reporter))
      return true;
  } catch (const std::exception &error) {
    reporter.report(Severity::Error, std::string("spirv-legal: ") + error.what());
  }
  discardOutput();
  return true;
}

} // namespace
} // namespace spirv_legal::plugin

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "SPIRVLegal", spirv_legal::release(), nullptr,
          spirv_legal::plugin::beforeCodeGen};
}
