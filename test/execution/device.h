#pragma once

#include <string>
#include <vector>

namespace execution {

using Buffer = std::vector<unsigned char>;

/// Runs the kernel `run` on the first OpenCL device, and reads the first buffer back. Throws on any
/// failure.
void runKernel(const std::string &module, std::size_t workItems, std::vector<Buffer> &buffers);

} // namespace execution
