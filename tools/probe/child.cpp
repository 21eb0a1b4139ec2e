#include "support/json_stream.h"
#include "survey.h"

#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <rapidjson/document.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace probe {
namespace {

using spirv_legal::JsonStream;
namespace rapidjson = spirv_legal::rapidjson;

template <typename Result> Result checked(Result result, const char *call) {
  if (result < 0)
    throw std::system_error(errno, std::generic_category(), call);
  return result;
}

[[noreturn]] void answer(Survey (*survey)(), int pipe) {
  std::string reply;
  try {
    checked(dup2(STDERR_FILENO, STDOUT_FILENO), "dup2");
    const Survey result = survey();
    reply = spirv_legal::jsonObject([&](JsonStream &out) {
      out.add("documents", result.documents);
      out.add("notes", result.notes);
    });
  } catch (const std::exception &error) {
    reply = spirv_legal::jsonObject([&](JsonStream &out) { out.add("error", error.what()); });
  }
  dprintf(pipe, "%s", reply.c_str());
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

std::vector<std::string> stringsIn(const rapidjson::Value &array) {
  std::vector<std::string> strings;
  strings.reserve(array.Size());
  for (const rapidjson::Value &element : array.GetArray())
    strings.emplace_back(element.GetString());
  return strings;
}

} // namespace

Survey inChildProcess(Survey (*survey)()) {
  int ends[2];
  checked(pipe2(ends, O_CLOEXEC), "pipe");
  const pid_t child = checked(fork(), "fork");
  if (child == 0)
    answer(survey, ends[1]);
  close(ends[1]);
  rapidjson::Document reply;
  reply.Parse(readAll(ends[0]));
  close(ends[0]);

  int status = 0;
  checked(waitpid(child, &status, 0), "waitpid");
  if (WIFSIGNALED(status))
    throw std::runtime_error(std::string("a driver crashed: ") + strsignal(WTERMSIG(status)));
  if (reply.HasParseError())
    throw std::runtime_error("a driver ended the process before it had answered");
  if (reply.HasMember("error"))
    throw std::runtime_error(reply["error"].GetString());
  return {stringsIn(reply["documents"]), stringsIn(reply["notes"])};
}

} // namespace probe
