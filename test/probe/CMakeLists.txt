# Programs for the tests in test/lit/probe.
add_executable(build-on-device build_on_device.cpp)
target_include_directories(build-on-device SYSTEM PRIVATE ${SPIRV_LEGAL_OPENCL_PREFIX}/include)
target_link_directories(build-on-device PRIVATE ${SPIRV_LEGAL_OPENCL_PREFIX}/lib)
target_link_libraries(build-on-device PRIVATE OpenCL)
target_compile_definitions(build-on-device PRIVATE CL_TARGET_OPENCL_VERSION=300)

add_library(mock-opencl MODULE mock_opencl.cpp)
set_target_properties(mock-opencl PROPERTIES PREFIX "")
target_include_directories(mock-opencl SYSTEM PRIVATE ${SPIRV_LEGAL_OPENCL_PREFIX}/include)
target_compile_definitions(mock-opencl PRIVATE CL_TARGET_OPENCL_VERSION=300)
# The probe holds OpenCL's opaque handles as void pointers, which clang would call another type.
target_compile_options(mock-opencl PRIVATE $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)

add_dependencies(lit-programs spirv-legal-probe build-on-device mock-opencl)
