// The modules in a command's inputs: files, folders, containers and C text.
#pragma once

#include "command_line.h"
#include "spirv-legal/module.h"

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace spirv_legal::tool {

/// It lasts only for the call that it is passed to.
struct FoundModule {
  /// For a diagnostic, such as "libapp.a(kernels.o)[2]<blur>".
  std::string name;
  /// The file that holds it; "-" is standard input.
  std::string path;
  std::string_view bytes;
  /// The command's, but in a container with only the entry points that this module has.
  const Options &options;

  /// Throws Error.
  [[nodiscard]] Module read() const { return Module::borrowing(bytes, readOptionsOf(options)); }
  [[nodiscard]] NamedResult with(Result result) const;
};

/// Nearly always one module. If there are several, a device need take only one; those that declare
/// the fewest extensions come first.
using Alternatives = std::span<const FoundModule>;

/// What is left to do for a module once those before it are done.
using Conclusion = std::function<void()>;
using Examiner = std::function<Conclusion(Alternatives)>;
using ResultSink = std::function<void(const NamedResult &)>;

/// Calls `examine` with each module, in parallel. What it returns, or `onUnreadable` if it throws
/// Error, is then called in the order of the inputs, one at a time.
void forEachModule(const Command &command, const Examiner &examine, const ResultSink &onUnreadable);

/// What a diagnostic calls the file.
std::string nameOfFile(const std::string &path);

} // namespace spirv_legal::tool
