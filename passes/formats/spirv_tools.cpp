#include "formats/spirv_tools.h"

#include "support/text.h"

#include <dlfcn.h>
#include <memory>
#include <spirv-tools/libspirv.h>

namespace spirv_legal::spirv_tools {
namespace {

void *openLibrary() {
  // Our own copy, then one on the program's search path or the system's.
  for (const char *path : {SPIRV_TOOLS_BUNDLED, SPIRV_TOOLS_NAME})
    if (void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL))
      return library;
  fail("assembly and validation need SPIRV-Tools, which can't be loaded: ", dlerror());
}

template <typename Function> Function *lookUp(const char *name) {
  static void *const library = openLibrary();
  void *symbol = dlsym(library, name);
  if (!symbol)
    fail(SPIRV_TOOLS_NAME " lacks ", name);
  return reinterpret_cast<Function *>(symbol);
}

#define SPIRV_TOOLS(name) lookUp<decltype(name)>(#name)

template <typename Object> auto owning(Object *object, void (*destroy)(Object *)) {
  return std::unique_ptr<Object, void (*)(Object *)>(object, destroy);
}

auto contextFor(spv_target_env environment) {
  return owning(SPIRV_TOOLS(spvContextCreate)(environment), SPIRV_TOOLS(spvContextDestroy));
}

auto optionsFor(const Allowances &allowances) {
  auto owned =
      owning(SPIRV_TOOLS(spvValidatorOptionsCreate)(), SPIRV_TOOLS(spvValidatorOptionsDestroy));
  spv_validator_options options = owned.get();
  SPIRV_TOOLS(spvValidatorOptionsSetRelaxBlockLayout)(options, allowances.relaxedLayout);
  SPIRV_TOOLS(spvValidatorOptionsSetUniformBufferStandardLayout)(options,
                                                                 allowances.standardUniformLayout);
  SPIRV_TOOLS(spvValidatorOptionsSetScalarBlockLayout)(options, allowances.scalarLayout);
  SPIRV_TOOLS(spvValidatorOptionsSetWorkgroupScalarBlockLayout)(options,
                                                                allowances.workgroupScalarLayout);
  SPIRV_TOOLS(spvValidatorOptionsSetAllowLocalSizeId)(options, allowances.localSizeId);
  SPIRV_TOOLS(spvValidatorOptionsSetAllowOffsetTextureOperand)(options,
                                                               allowances.offsetTextureOperand);
  SPIRV_TOOLS(spvValidatorOptionsSetAllowVulkan32BitBitwise)(options, allowances.bitwiseOfAnyWidth);
  return owned;
}

} // namespace

std::vector<Word> assemble(std::string_view text) {
  auto context = contextFor(SPV_ENV_UNIVERSAL_1_6);
  spv_binary binary = nullptr;
  spv_diagnostic diagnostic = nullptr;
  spv_result_t result =
      SPIRV_TOOLS(spvTextToBinary)(context.get(), text.data(), text.size(), &binary, &diagnostic);
  auto ownedBinary = owning(binary, SPIRV_TOOLS(spvBinaryDestroy));
  auto ownedDiagnostic = owning(diagnostic, SPIRV_TOOLS(spvDiagnosticDestroy));
  if (result != SPV_SUCCESS)
    throw TextError(concat("not valid SPIR-V assembly: ",
                           std::string_view(diagnostic ? diagnostic->error : "").substr(0, 300)),
                    diagnostic ? diagnostic->position.line + 1 : 0);
  return {binary->code, binary->code + binary->wordCount};
}

std::optional<Complaint> validate(std::span<const Word> words, const std::string &environment,
                                  const Allowances &allowances) {
  spv_target_env parsedEnvironment{};
  if (!SPIRV_TOOLS(spvParseTargetEnv)(environment.c_str(), &parsedEnvironment))
    fail("SPIRV-Tools doesn't know the environment ", quote(environment));
  auto context = contextFor(parsedEnvironment);
  spv_diagnostic diagnostic = nullptr;
  spv_const_binary_t binary{words.data(), words.size()};
  spv_result_t result = SPIRV_TOOLS(spvValidateWithOptions)(
      context.get(), optionsFor(allowances).get(), &binary, &diagnostic);
  auto ownedDiagnostic = owning(diagnostic, SPIRV_TOOLS(spvDiagnosticDestroy));
  if (result == SPV_SUCCESS)
    return std::nullopt;

  spv_diagnostic parseDiagnostic = nullptr;
  result = SPIRV_TOOLS(spvBinaryParse)(context.get(), nullptr, words.data(), words.size(), nullptr,
                                       nullptr, &parseDiagnostic);
  SPIRV_TOOLS(spvDiagnosticDestroy)(parseDiagnostic);
  return Complaint{diagnostic ? diagnostic->error : "", result == SPV_SUCCESS};
}

} // namespace spirv_legal::spirv_tools
