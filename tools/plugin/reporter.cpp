#include "reporter.h"

#include "backend.h"
#include "host.h"
#include "spirv-legal/report.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Signals.h>

namespace spirv_legal::plugin {
namespace {

llvm::DiagnosticSeverity llvmSeverity(Severity severity) {
  return severity == Severity::Error ? llvm::DS_Error : llvm::DS_Warning;
}

/// Each line's text for one use. FileCheck suites for LLVM 23 match the first form.
std::vector<std::string> messagesFor(const Diagnostic &diagnostic, const Use &use) {
  std::vector<std::string> messages;
  if (!use.subject.empty() && diagnostic.severity == Severity::Error)
    for (const std::string &extension : diagnostic.forbiddenExtensions)
      messages.push_back(use.subject + " require the following SPIR-V extension: " + extension);
  if (messages.empty())
    messages.push_back(diagnostic.message + " [" + diagnostic.rule + "]");
  for (std::string &message : messages)
    message[0] = llvm::toUpper(message[0]);
  return messages;
}

const char *optionThatAllows(std::string_view extension) {
  const bool isUpToLlvm = llvm::is_contained(llvmExtensions(), extension) &&
                          !llvm::is_contained(allowedExtensions(), extension);
  return isUpToLlvm ? "--spirv-ext" : "--spirv-legal-ext";
}

/// Words the remedies that the plugin has an option for.
void addRemedy(const Remedy &remedy, std::vector<std::string> &notes) {
  if (const auto *allow = std::get_if<remedy::AllowExtensions>(&remedy)) {
    for (const std::string &extension : allow->extensions)
      notes.push_back("add +" + extension + " to " + optionThatAllows(extension) + " to allow it");
  } else if (const auto *accept = std::get_if<remedy::AcceptFeature>(&remedy)) {
    notes.push_back("add ':" + accept->name + "+' to --spirv-legal-target to accept it");
  } else if (const auto *add = std::get_if<remedy::AddDeclarations>(&remedy)) {
    if (!add->needsWarningsAsErrors)
      notes.emplace_back("without --spirv-legal-check-only, the plugin declares this");
  } else if (std::holds_alternative<remedy::Legalize>(remedy)) {
    notes.emplace_back("--spirv-legal-legalize (the tool's --legalize) rewrites the module so that "
                       "it needs none of this");
  }
}

std::vector<std::string> notesFor(const Diagnostic &diagnostic) {
  std::vector<std::string> notes = diagnostic.notes;
  if (std::string reach = describeReach(diagnostic); !reach.empty())
    notes.push_back(std::move(reach));
  for (const Remedy &remedy : diagnostic.remedies)
    addRemedy(remedy, notes);
  return notes;
}

void onFatalError(void *module, const char *reason, bool wantsCrashReport) {
  const bool lacksExtension =
      llvm::StringRef(reason).contains("SPV_") || llvm::StringRef(reason).contains("extension") ||
      llvm::StringRef(reason).contains("Unable to meet SPIR-V requirements");
  if (lacksExtension)
    report(*static_cast<const llvm::Module *>(module), Severity::Error,
           llvm::StringRef(reason).trim());
  else
    llvm::errs() << "LLVM ERROR: " << reason << '\n';
  // Otherwise LLVM goes on to abort, as it would without us.
  if (lacksExtension || !wantsCrashReport) {
    llvm::sys::RunInterruptHandlers();
    llvm::sys::Process::Exit(1);
  }
}

} // namespace

void report(const llvm::Module &module, Severity severity, std::string_view message) {
  const std::string text = printable(message);
  module.getContext().diagnose(llvm::DiagnosticInfoGeneric(
      text, severity == Severity::Note ? llvm::DS_Note : llvmSeverity(severity)));
}

void report(const llvm::Module &module, const SourceLines &lines, const Diagnostic &diagnostic) {
  llvm::StringSet<> reported;
  for (const Use &use : diagnostic.uses) {
    const llvm::Function *function = module.getFunction(use.function);
    // An error is reported for each function, anything less just once.
    if (!function || (diagnostic.severity != Severity::Error && !reported.empty()))
      continue;
    for (const std::string &message : messagesFor(diagnostic, use))
      if (reported.insert(use.function + " " + message).second)
        module.getContext().diagnose(llvm::DiagnosticInfoUnsupported(
            *function, printable(message), lines.locate(use, diagnostic.rule),
            llvmSeverity(diagnostic.severity)));
  }
  if (reported.empty())
    for (const std::string &message :
         messagesFor(diagnostic, diagnostic.uses.empty() ? Use{} : diagnostic.uses[0]))
      report(module, std::max(diagnostic.severity, Severity::Warning), message);
  for (const std::string &note : notesFor(diagnostic))
    report(module, Severity::Note, note);
}

// llc has asked for its output to be removed on a signal, and tells plugins no more about it.
void discardOutput() {
  if (isLlc())
    llvm::sys::RunInterruptHandlers();
}

// clang has a handler of its own, which reports the error cleanly.
AbortGuard::AbortGuard(llvm::Module &module) {
  if (isLlc())
    llvm::install_fatal_error_handler(onFatalError, &module);
}

AbortGuard::~AbortGuard() {
  if (isLlc())
    llvm::remove_fatal_error_handler();
}

} // namespace spirv_legal::plugin
