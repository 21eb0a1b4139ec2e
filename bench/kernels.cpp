// usage: bench-kernels SECONDS WORK_ITEMS OUTPUT_BYTES INPUT MODULE...
// Runs each module's kernel in turn, on a zeroed output and the input. Prints a line of seconds for
// each turn, and writes what each kernel computed to MODULE.out.
#include "execution/device.h"

#include <chrono>
#include <fstream>
#include <iostream>
#include <sstream>

namespace {

constexpr std::size_t kGroupSize = 256;

std::string readFile(const std::string &path) {
  std::ifstream file;
  file.exceptions(std::ios::failbit);
  file.open(path, std::ios::binary);
  return (std::ostringstream() << file.rdbuf()).str();
}

void race(const std::vector<std::string> &arguments) {
  using Clock = std::chrono::steady_clock;
  const std::chrono::duration<double> duration(std::stod(arguments.at(0)));
  const std::size_t workItems = std::stoul(arguments.at(1));
  const std::string input = readFile(arguments.at(3));
  const std::vector<execution::Buffer> fresh{execution::Buffer(std::stoul(arguments.at(2))),
                                             {input.begin(), input.end()}};

  // The first run also compiles the work-group function, so it isn't timed.
  std::vector<execution::DeviceKernel> kernels;
  for (std::size_t i = 4; i < arguments.size(); ++i) {
    std::vector<execution::Buffer> buffers = fresh;
    kernels.emplace_back(readFile(arguments[i])).run(workItems, kGroupSize, buffers);
    std::ofstream output(arguments[i] + ".out", std::ios::binary);
    output.exceptions(std::ios::failbit | std::ios::badbit);
    output << std::string(buffers[0].begin(), buffers[0].end()) << std::flush;
  }

  const auto deadline = Clock::now() + duration;
  for (int turn = 0; turn < 3 || Clock::now() < deadline; ++turn) {
    for (const execution::DeviceKernel &kernel : kernels) {
      std::vector<execution::Buffer> buffers = fresh;
      std::cout << kernel.run(workItems, kGroupSize, buffers) << ' ';
    }
    std::cout << '\n';
  }
}

} // namespace

int main(int argc, char **argv) {
  try {
    race({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception &error) {
    std::cerr << "bench-kernels: error: " << error.what() << '\n';
    return 1;
  }
}
