// vulkan-judge: asks the validation layer about many pipelines on many devices, in one process.
//
// Reads a JSON object: "pipelines" lists the module files of each, and "devices" lists the features
// and extensions that each has off. Prints, for each device, for each pipeline, the layer's VUIDs.

#include "pipelines.h"

#include <iostream>
#include <stdexcept>

// A request of the wrong shape is an error in every kind of build.
#define RAPIDJSON_ASSERT(condition)                                                                \
  ((condition) ? void() : throw std::runtime_error("the request fails " #condition))
#define RAPIDJSON_ASSERT_THROWS
#include <rapidjson/document.h>
#include <rapidjson/istreamwrapper.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

namespace lavapipe {
namespace {

namespace rapidjson = spirv_legal::rapidjson;
using Modules = std::vector<std::filesystem::path>;

std::vector<Names> judge(Instance &instance, const Names &turnedOff,
                         const std::vector<Modules> &jobs) {
  Device device(instance, turnedOff);
  // The driver compiles alike whatever is off, so once is enough.
  Pipelines pipelines(device, /*compile=*/turnedOff.empty());
  std::vector<Names> vuids(jobs.size());
  for (size_t index = 0; index < jobs.size(); ++index) {
    try {
      pipelines.create(jobs[index]);
    } catch (const Refusal &refusal) {
      vuids[index] = refusal.vuids;
    }
  }
  return vuids;
}

template <typename Strings> std::vector<Strings> listsIn(const rapidjson::Value &array) {
  std::vector<Strings> lists;
  for (const rapidjson::Value &list : array.GetArray()) {
    Strings &strings = lists.emplace_back();
    for (const rapidjson::Value &element : list.GetArray())
      strings.insert(strings.end(), element.GetString());
  }
  return lists;
}

void answerRequest() {
  rapidjson::IStreamWrapper input(std::cin);
  rapidjson::Document request;
  if (request.ParseStream(input).HasParseError())
    throw std::runtime_error("the request isn't JSON");
  const auto jobs = listsIn<Modules>(request["pipelines"]);
  Instance instance;
  rapidjson::StringBuffer answer;
  rapidjson::Writer<rapidjson::StringBuffer> out(answer);
  out.StartArray();
  for (const Names &turnedOff : listsIn<Names>(request["devices"])) {
    out.StartArray();
    for (const Names &vuids : judge(instance, turnedOff, jobs)) {
      out.StartArray();
      for (const std::string &vuid : vuids)
        out.String(vuid);
      out.EndArray();
    }
    out.EndArray();
  }
  out.EndArray();
  std::cout << answer.GetString() << '\n';
}

} // namespace
} // namespace lavapipe

int main() try {
  lavapipe::answerRequest();
  return 0;
} catch (const std::exception &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 2;
}
