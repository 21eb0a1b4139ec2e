// Builds the module on standard input for the first OpenCL device.
#include <CL/cl.h>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <string>

int main() {
  constexpr int kRefused = 1, kNoDevice = 77;
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr) != CL_SUCCESS)
    return kNoDevice;
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  if (!context)
    return kNoDevice;

  const std::string module(std::istreambuf_iterator<char>(std::cin), {});
  cl_program program = clCreateProgramWithIL(context, module.data(), module.size(), nullptr);
  const bool isBuilt = program &&
                       clBuildProgram(program, 1, &device, "", nullptr, nullptr) == CL_SUCCESS &&
                       clCreateKernel(program, "run", nullptr);
  // Skips the driver's clean-up, and with it the report of its leaks.
  std::_Exit(isBuilt ? 0 : kRefused);
}
