#include "device.h"

#include <CL/cl.h>
#include <array>
#include <stdexcept>

namespace execution {
namespace {

void check(cl_int status, const std::string &step) {
  if (status != CL_SUCCESS)
    throw std::runtime_error(step + " failed with OpenCL error " + std::to_string(status));
}

/// Calls a function that reports its status through its last argument, and owns the result.
template <typename Object, typename... Parameters, typename... Arguments>
auto create(Object *(*make)(Parameters...), cl_int (*release)(Object *), Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  std::shared_ptr<Object> object(make(arguments..., &status), release);
  check(status, "creating an object");
  return object;
}

cl_device_id firstDevice() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr), "finding a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr), "finding a device");
  return device;
}

cl_ulong nanosecondsAt(cl_event event, cl_profiling_info moment) {
  cl_ulong time = 0;
  check(clGetEventProfilingInfo(event, moment, sizeof(time), &time, nullptr), "reading the clock");
  return time;
}

} // namespace

struct DeviceKernel::Objects {
  cl_context context;
  std::shared_ptr<_cl_command_queue> queue;
  std::shared_ptr<_cl_kernel> kernel;
};

DeviceKernel::DeviceKernel(const std::string &module) {
  static cl_device_id device = firstDevice();
  static cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  const std::array<cl_queue_properties, 3> timed{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  const auto queue = create(clCreateCommandQueueWithProperties, clReleaseCommandQueue, context,
                            device, timed.data());
  const auto program =
      create(clCreateProgramWithIL, clReleaseProgram, context, module.data(), module.size());
  check(clBuildProgram(program.get(), 1, &device, "", nullptr, nullptr), "building the program");
  objects_ = std::make_shared<Objects>(
      Objects{context, queue, create(clCreateKernel, clReleaseKernel, program.get(), "run")});
}

double DeviceKernel::run(std::size_t workItems, std::size_t groupSize,
                         std::vector<Buffer> &buffers) const {
  const auto &[context, queue, kernel] = *objects_;
  std::vector<std::shared_ptr<_cl_mem>> memories;
  for (Buffer &buffer : buffers) {
    memories.push_back(create(clCreateBuffer, clReleaseMemObject, context, CL_MEM_COPY_HOST_PTR,
                              buffer.size(), buffer.data()));
    cl_mem memory = memories.back().get();
    check(clSetKernelArg(kernel.get(), memories.size() - 1, sizeof(cl_mem),
                         static_cast<void *>(&memory)),
          "setting an argument");
  }
  cl_event event = nullptr;
  check(clEnqueueNDRangeKernel(queue.get(), kernel.get(), 1, nullptr, &workItems, &groupSize, 0,
                               nullptr, &event),
        "starting the kernel");
  const std::shared_ptr<_cl_event> owner(event, clReleaseEvent);
  check(clWaitForEvents(1, &event), "running the kernel");
  check(clEnqueueReadBuffer(queue.get(), memories[0].get(), CL_TRUE, 0, buffers[0].size(),
                            buffers[0].data(), 0, nullptr, nullptr),
        "reading the result");
  return 1e-9 * static_cast<double>(nanosecondsAt(event, CL_PROFILING_COMMAND_END) -
                                    nanosecondsAt(event, CL_PROFILING_COMMAND_START));
}

void runKernel(const std::string &module, std::size_t workItems, std::vector<Buffer> &buffers) {
  DeviceKernel(module).run(workItems, 16, buffers);
}

} // namespace execution
