#include "survey.h"

#include <cstring>
#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace probe {
namespace {

using Json = nlohmann::json;

template <typename Result> Result checked(Result result, const char *call) {
  if (result < 0)
    throw std::system_error(errno, std::generic_category(), call);
  return result;
}

[[noreturn]] void answer(Survey (*survey)(), int pipe) {
  Json reply;
  try {
    checked(dup2(STDERR_FILENO, STDOUT_FILENO), "dup2");
    const Survey result = survey();
    reply = {{"documents", result.documents}, {"notes", result.notes}};
  } catch (const std::exception &error) {
    reply = {{"error", error.what()}};
  }
  dprintf(pipe, "%s", reply.dump(-1, ' ', false, Json::error_handler_t::replace).c_str());
  // The drivers' own clean-up could only spoil a finished answer.
  _exit(0);
}

std::string readAll(int pipe) {
  std::string text;
  char buffer[4096];
  while (const ssize_t size = checked(read(pipe, buffer, sizeof buffer), "read"))
    text.append(buffer, size);
  return text;
}

} // namespace

Survey inChildProcess(Survey (*survey)()) {
  int ends[2];
  checked(pipe2(ends, O_CLOEXEC), "pipe");
  const pid_t child = checked(fork(), "fork");
  if (child == 0)
    answer(survey, ends[1]);
  close(ends[1]);
  const Json reply = Json::parse(readAll(ends[0]), nullptr, false);
  close(ends[0]);

  int status = 0;
  checked(waitpid(child, &status, 0), "waitpid");
  if (WIFSIGNALED(status))
    throw std::runtime_error(std::string("a driver crashed: ") + strsignal(WTERMSIG(status)));
  if (reply.is_discarded())
    throw std::runtime_error("a driver ended the process before it had answered");
  if (reply.contains("error"))
    throw std::runtime_error(reply["error"].get<std::string>());
  return {reply["documents"], reply["notes"]};
}

} // namespace probe
