// vulkan-judge: asks the validation layer about many pipelines on many devices, in one process.
//
// Reads a JSON object: "pipelines" lists the module files of each, and "devices" lists the features
// and extensions that each has off. Prints, for each device, for each pipeline, the layer's VUIDs.

#include "pipelines.h"

#include <nlohmann/json.hpp>

#include <iostream>

namespace lavapipe {
namespace {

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

} // namespace
} // namespace lavapipe

int main() try {
  const auto request = nlohmann::json::parse(std::cin);
  const auto jobs = request.at("pipelines").get<std::vector<lavapipe::Modules>>();
  lavapipe::Instance instance;
  auto answer = nlohmann::json::array();
  for (const nlohmann::json &turnedOff : request.at("devices"))
    answer.push_back(lavapipe::judge(instance, turnedOff.get<lavapipe::Names>(), jobs));
  std::cout << answer << '\n';
  return 0;
} catch (const std::exception &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 2;
}
