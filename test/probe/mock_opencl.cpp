// Stands in for OpenCL's loader. MOCK_DEVICES has a letter for each device: 'g' for a 32-bit GPU
// without cl_khr_spirv_queries, 'o' for an old one without SPIR-V, 'c' for one that crashes, and
// 'e' for one that answers with an error.
#include <CL/cl.h>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>

cl_int clGetPlatformIDs(cl_uint /*size*/, cl_platform_id * /*platforms*/, cl_uint *count) {
  std::puts("a driver's chatter");
  std::fflush(stdout);
  if (count)
    *count = 1;
  return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id /*platform*/, cl_device_type /*type*/, cl_uint size,
                      cl_device_id *devices, cl_uint *count) {
  char *letters = std::getenv("MOCK_DEVICES");
  if (count)
    *count = std::strlen(letters);
  for (cl_uint i = 0; i < size; ++i)
    devices[i] = reinterpret_cast<cl_device_id>(letters + i);
  return *letters ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info query, std::size_t /*capacity*/,
                       void *value, std::size_t *size) {
  auto answer = [&](const auto &bytes) {
    if (size)
      *size = sizeof bytes;
    if (value)
      std::memcpy(value, &bytes, sizeof bytes);
    return CL_SUCCESS;
  };
  const char letter = *reinterpret_cast<const char *>(device);
  if (letter == 'c')
    std::raise(SIGTERM);
  if (letter == 'e')
    return CL_OUT_OF_RESOURCES;
  switch (query) {
  case CL_DEVICE_NAME: return letter == 'o' ? answer("Old GPU") : answer("Mock GPU");
  case CL_DEVICE_IL_VERSION: return letter == 'o' ? CL_INVALID_VALUE : answer("SPIR-V_1.2");
  case CL_DEVICE_EXTENSIONS: return answer("cl_khr_fp16");
  case CL_DEVICE_TYPE: return answer(cl_device_type{CL_DEVICE_TYPE_GPU});
  case CL_DEVICE_ADDRESS_BITS: return answer(cl_uint{32});
  default: return CL_INVALID_VALUE;
  }
}
