#include "request.h"
#include "spirv-legal/c_api.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace bench {
namespace {

/// Calls a function of the C interface, and throws its error.
template <typename Function, typename... Arguments>
auto call(Function function, Arguments... arguments) {
  char *error = nullptr;
  const auto result = function(arguments..., &error);
  const std::unique_ptr<char, void (*)(char *)> cause(error, spirv_legal_free);
  if (!result)
    throw std::runtime_error(cause ? cause.get() : "out of memory");
  return result;
}

template <typename Object> auto own(Object *object, void (*destroy)(Object *)) {
  return std::unique_ptr<Object, void (*)(Object *)>(object, destroy);
}

auto loadDevice(const Request &request) {
  const spirv_legal_target target{request.value("spirv-ext"), nullptr, request.value("target"),
                                  nullptr};
  std::vector<spirv_legal_bytes> files;
  files.reserve(request.targetFiles.size());
  for (const File &file : request.targetFiles)
    files.push_back({file.bytes.data(), file.bytes.size()});
  return own(call(spirv_legal_device_create, &target, files.data(), files.size()),
             spirv_legal_device_destroy);
}

auto optionsOf(const Request &request) {
  std::uint32_t flags = 0;
  for (const auto &[name, flag] : {std::pair{"fix", SPIRV_LEGAL_FIX},
                                   {"trim", SPIRV_LEGAL_TRIM},
                                   {"legalize", SPIRV_LEGAL_LEGALIZE},
                                   {"drop-unsupported", SPIRV_LEGAL_DROP_UNSUPPORTED},
                                   {"print-requirements", SPIRV_LEGAL_REQUIREMENTS},
                                   {"validate", SPIRV_LEGAL_VALIDATE}})
    if (request.has(name))
      flags |= flag;
  auto options = own(call(spirv_legal_options_create, loadDevice(request).get(), flags),
                     spirv_legal_options_destroy);
  if (const char *name = request.value("entry-point"))
    call(spirv_legal_options_keep_entry_point, options.get(), name);
  if (request.format() != "text")
    call(spirv_legal_options_set_max_uses, options.get(), SIZE_MAX);
  return options;
}

} // namespace

int runThroughC(const Request &request) {
  const auto options = optionsOf(request);
  const std::string format = request.format();
  int worst = SPIRV_LEGAL_LEGAL;
  for (const File &input : request.inputs) {
    const auto module = own(call(spirv_legal_module_create, input.bytes.data(), input.bytes.size(),
                                 input.name.c_str(), options.get()),
                            spirv_legal_module_destroy);
    const auto report =
        own(call(spirv_legal_run, module.get(), options.get()), spirv_legal_report_destroy);
    const std::string_view output(static_cast<const char *>(report->output.data),
                                  report->output.size);
    if (request.rewrites() && output == input.bytes)
      throw std::runtime_error("nothing was rewritten");
    worst = std::max<int>(worst, report->status);
    spirv_legal_free(call(spirv_legal_report_render, report.get(), format.c_str()));
  }
  return worst;
}

} // namespace bench
