#include "options.h"

#include "backend.h"
#include "spirv-legal/catalog.h"
#include "spirv-legal/error.h"

#include <llvm/Support/CommandLine.h>

namespace spirv_legal::plugin {
namespace {

namespace cl = llvm::cl;

// NOLINTBEGIN(bugprone-throwing-static-initialization): LLVM's options must be globals.
cl::opt<bool> checkOnly("spirv-legal-check-only",
                        cl::desc("Report missing SPIR-V declarations rather than add them"));
cl::opt<bool> legalize("spirv-legal-legalize",
                       cl::desc("Rewrite the uses that the target doesn't support"));
cl::opt<std::string> targetId("spirv-legal-target", cl::value_desc("ID"),
                              cl::desc("Also check against this GPU, such as bmg or gfx90a"));
cl::list<std::string> extensionLists(
    "spirv-legal-ext", cl::value_desc("list"),
    cl::desc("Allow (+NAME) or forbid (-NAME) SPIR-V extensions without telling the backend"));
cl::list<std::string> disabledWarnings("spirv-legal-no-warn", cl::value_desc("rule"),
                                       cl::CommaSeparated,
                                       cl::desc("Neither report nor fix these rules' warnings"));
// NOLINTEND(bugprone-throwing-static-initialization)

Profile extensionProfile(std::span<const std::string_view> allowed) {
  std::vector<std::string> lists;
  if (allowed.size() == llvmExtensions().size())
    lists.emplace_back("all");
  else if (!allowed.empty())
    lists.push_back("+" + llvm::join(allowed, ",+"));
  llvm::append_range(lists, extensionLists);
  return extensionListProfile(lists);
}

/// LLVM keeps only the resulting set. One with most extensions came from "all,-NAME".
bool wasWrittenAsExclusions(std::span<const std::string_view> allowed) {
  return allowed.size() > llvmExtensions().size() / 2;
}

Target targetFor(std::span<const std::string_view> allowedByLlvm,
                 std::span<const std::string_view> abortOnly) {
  if (targetId.empty())
    return {{extensionProfile(allowedByLlvm)}};
  const Profile device = Catalog().resolve(targetId);
  std::vector<std::string_view> allowed(allowedByLlvm.begin(), allowedByLlvm.end());
  if (!wasWrittenAsExclusions(allowedByLlvm))
    for (std::string_view name : abortOnly)
      if (device.extensions.of(name) == Support::Supported && !llvm::is_contained(allowed, name))
        allowed.push_back(name);
  return {{extensionProfile(allowed), device}};
}

} // namespace

Options optionsFor(const llvm::Triple &triple, std::span<const std::string_view> allowedByLlvm,
                   std::span<const std::string_view> abortOnly) {
  if (checkOnly && legalize)
    throw Error("--spirv-legal-check-only and --spirv-legal-legalize exclude each other");
  Options options{.target = targetFor(allowedByLlvm, abortOnly),
                  .inputVersion = versionOf(triple),
                  .maxUses = SIZE_MAX,
                  .traceGlobalsToFunctions = true};
  if (!checkOnly)
    options.passes = {legalize ? Pass::Legalize : Pass::Fix};
  for (const std::string &rule : disabledWarnings) {
    if (!std::ranges::count(allRules(), rule, &RuleInfo::name))
      throw Error("--spirv-legal-no-warn names the unknown rule '" + rule + "'");
    options.disabledWarnings.insert(rule);
  }
  return options;
}

bool isAnyOptionGiven() {
  return checkOnly || legalize || !targetId.empty() || !extensionLists.empty() ||
         !disabledWarnings.empty();
}

} // namespace spirv_legal::plugin
