add_executable(bench-in-process in_process/main.cpp in_process/request.cpp in_process/through_c.cpp
                                in_process/through_cpp.cpp)
target_link_libraries(bench-in-process PRIVATE spirv-legal)
spirv_legal_link_standalone(bench-in-process)

add_executable(bench-peak-memory peak_memory.c)

if(TARGET execution-tests)
  add_executable(bench-kernels kernels.cpp ${PROJECT_SOURCE_DIR}/test/execution/device.cpp)
  target_include_directories(bench-kernels PRIVATE ${PROJECT_SOURCE_DIR}/test)
  target_include_directories(bench-kernels SYSTEM PRIVATE ${SPIRV_LEGAL_OPENCL_PREFIX}/include)
  target_link_directories(bench-kernels PRIVATE ${SPIRV_LEGAL_OPENCL_PREFIX}/lib)
  target_link_libraries(bench-kernels PRIVATE OpenCL)
  target_compile_definitions(bench-kernels PRIVATE CL_TARGET_OPENCL_VERSION=210)
endif()
