#pragma once

#include <memory>
#include <string>
#include <vector>

namespace execution {

using Buffer = std::vector<unsigned char>;

/// The kernel `run` of a module, built for the first OpenCL device. Throws on any failure.
class DeviceKernel {
public:
  explicit DeviceKernel(const std::string &module);

  /// Runs it on copies of the buffers, and reads the first one back. Returns the seconds that the
  /// kernel itself took, by the device's clock.
  double run(std::size_t workItems, std::size_t groupSize, std::vector<Buffer> &buffers) const;

private:
  struct Objects;
  std::shared_ptr<const Objects> objects_;
};

/// Builds a DeviceKernel and runs it once, in work-groups of 16.
void runKernel(const std::string &module, std::size_t workItems, std::vector<Buffer> &buffers);

} // namespace execution
