#include "spirv-legal/catalog.h"
#include "spirv-legal/device_list.h"
#include "survey.h"

#include <algorithm>
#include <getopt.h>
#include <iostream>
#include <span>

namespace probe {
namespace {

using spirv_legal::Profile;

constexpr int kFailure = 2;
constexpr std::string_view kUsage = R"(Usage: spirv-legal-probe [--api=opencl|vulkan] > FILE

Prints a target file that describes each OpenCL and Vulkan device of this machine.
Check modules against it with: spirv-legal --target-file FILE

  --api=NAME  Ask only this API's drivers
  -h, --help  Print this help
  --version   Print the version
)";

struct Api {
  std::string name;
  Survey (*survey)();
};

std::vector<Profile> devicesOf(const Api &api) try {
  Survey survey = inChildProcess(api.survey);
  if (survey.documents.empty() && survey.notes.empty())
    survey.notes.emplace_back("no driver has a device");
  for (const std::string &note : survey.notes)
    std::cerr << "spirv-legal-probe: note: " << api.name << ": " << note << '\n';
  std::vector<Profile> devices;
  devices.reserve(survey.documents.size());
  for (const std::string &document : survey.documents) {
    spirv_legal::Catalog catalog;
    devices.push_back(catalog.resolve(catalog.load(document).soleTarget()));
  }
  return devices;
} catch (const std::exception &error) {
  throw std::runtime_error(api.name + ": " + error.what());
}

std::string describeMachine(std::span<const Api> apis) {
  std::vector<Profile> devices;
  for (const Api &api : apis)
    std::ranges::move(devicesOf(api), std::back_inserter(devices));
  if (devices.empty())
    throw std::runtime_error("found no device that supports SPIR-V");
  return spirv_legal::writeTargetFile(devices);
}

/// Returns what to print.
std::string run(int argc, char **argv) {
  constexpr option kOptions[] = {{"api", required_argument, nullptr, 'a'},
                                 {"help", no_argument, nullptr, 'h'},
                                 {"version", no_argument, nullptr, 'v'},
                                 {}};
  std::vector<Api> apis{{"opencl", surveyOpenCl}, {"vulkan", surveyVulkan}};
  std::set<std::string> chosen;
  for (int letter = 0; (letter = getopt_long(argc, argv, "h", kOptions, nullptr)) != -1;) {
    if (letter == 'h')
      return std::string(kUsage);
    if (letter == 'v')
      return "spirv-legal-probe " SPIRV_LEGAL_RELEASE "\n";
    if (letter != 'a')
      throw std::runtime_error("see --help for the options");
    if (std::ranges::count(apis, optarg, &Api::name) == 0)
      throw std::runtime_error(std::string("--api takes opencl or vulkan, not '") + optarg + "'");
    chosen.insert(optarg);
  }
  if (optind != argc)
    throw std::runtime_error(std::string("unexpected argument '") + argv[optind] + "'");
  if (!chosen.empty())
    std::erase_if(apis, [&](const Api &api) { return !chosen.contains(api.name); });
  return describeMachine(apis);
}

} // namespace
} // namespace probe

int main(int argc, char **argv) try {
  if (!(std::cout << probe::run(argc, argv) << std::flush))
    throw std::runtime_error("can't write to standard output");
  return 0;
} catch (const std::exception &error) {
  std::cerr << "spirv-legal-probe: error: " << error.what() << '\n';
  return probe::kFailure;
}
