// The C functions that do everything in one call.
#include "spirv-legal/c_api.h"

#include "api/c_api_support.h"
#include "module/instruction.h"
#include "spirv-legal/error.h"
#include "spirv-legal/report.h"

#include <cstdlib>

namespace spirv_legal {
namespace {

Result processWords(std::span<const std::uint32_t> words, const spirv_legal_target *target,
                    std::vector<Pass> passes) {
  try {
    return process(bytesOf(words), {.target = target ? targetFrom(*target) : Target{},
                                    .passes = std::move(passes)});
  } catch (const Error &error) {
    return Result::unreadable(error.what());
  }
}

char *copyUnlessEmpty(const std::string &bytes) {
  return bytes.empty() ? nullptr : copyForC(bytes);
}

spirv_legal_status run(const std::uint32_t *words, std::size_t wordCount,
                       const spirv_legal_target *target, spirv_legal_result *out,
                       std::initializer_list<Pass> passes) {
  if (out)
    *out = {};
  try {
    const NamedResult named{"module", processWords({words, words ? wordCount : 0}, target, passes)};
    if (out) {
      out->diagnostics = copyUnlessEmpty(renderText({&named, 1}));
      out->words = reinterpret_cast<std::uint32_t *>(copyUnlessEmpty(named.result.output));
      out->word_count = named.result.output.size() / sizeof(std::uint32_t);
    }
    return static_cast<spirv_legal_status>(named.result.status);
  } catch (const std::exception &) {
    return SPIRV_LEGAL_FAILED;
  }
}

} // namespace
} // namespace spirv_legal

spirv_legal_status spirv_legal_check(const uint32_t *words, size_t word_count,
                                     const spirv_legal_target *target, spirv_legal_result *result) {
  return spirv_legal::run(words, word_count, target, result, {});
}

spirv_legal_status spirv_legal_fix(const uint32_t *words, size_t word_count,
                                   const spirv_legal_target *target, spirv_legal_result *result) {
  return spirv_legal::run(words, word_count, target, result, {spirv_legal::Pass::Fix});
}

spirv_legal_status spirv_legal_legalize(const uint32_t *words, size_t word_count,
                                        const spirv_legal_target *target,
                                        spirv_legal_result *result) {
  return spirv_legal::run(words, word_count, target, result, {spirv_legal::Pass::Legalize});
}

void spirv_legal_release(spirv_legal_result *result) {
  if (!result)
    return;
  std::free(result->words);
  std::free(result->diagnostics);
  *result = {};
}
