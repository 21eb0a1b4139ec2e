#include "api/unreadable.h"

#include "formats/spirv_tools.h"

namespace spirv_legal {

Result Result::unreadable(std::string cause) {
  return {.status = Status::Unreadable,
          .diagnostics = {{.rule = std::string(kUnreadable.name), .message = std::move(cause)}}};
}

Result orUnreadable(const std::function<Result()> &run) {
  try {
    return run();
  } catch (const TextError &error) {
    Result result = Result::unreadable(error.what());
    if (error.line())
      result.diagnostics[0].uses = {{.line = error.line()}};
    result.diagnostics[0].useCount = result.diagnostics[0].uses.size();
    return result;
  } catch (const Error &error) {
    return Result::unreadable(error.what());
  } catch (const std::bad_alloc &) {
    return Result::unreadable("there isn't enough memory for this input");
  }
}

} // namespace spirv_legal
