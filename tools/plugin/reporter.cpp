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

/// The library's notes name the tool's options.
std::vector<std::string> notesFor(const Diagnostic &diagnostic, const Profile &allowed) {
  std::vector<std::string> notes;
  for (const std::string &note : diagnostic.notes)
    if (!note.starts_with("--") && !note.starts_with("not allowed by --spirv-ext"))
      notes.push_back(note);
  for (const std::string &extension : diagnostic.forbiddenExtensions)
    if (allowed.extensions.of(extension) == Support::Unsupported)
      notes.push_back("add +" + extension + " to " + optionThatAllows(extension) + " to allow it");
  if (diagnostic.legalizable)
    notes.emplace_back("--spirv-legal-legalize (the tool's --legalize) rewrites the module so that "
                       "it needs none of this");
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

void report(const llvm::Module &module, const SourceLines &lines, const Diagnostic &diagnostic,
            const Profile &allowed) {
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
  for (const std::string &note : notesFor(diagnostic, allowed))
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
