find_package(GTest REQUIRED)

add_library(properties STATIC fuzz/properties.cpp fuzz/mutate.cpp)
target_include_directories(properties PUBLIC .)
target_link_libraries(properties PUBLIC spirv-legal-containers spirv-legal spirv-legal-internals)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${sources})
target_link_libraries(unit-tests PRIVATE properties GTest::gtest_main)
target_compile_definitions(unit-tests PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_test(NAME unit COMMAND unit-tests --gtest_brief=1)

find_package(Threads REQUIRED)
add_executable(c-api-test c_api/api_test.c)
add_executable(threads-test c_api/threads_test.c)
target_link_libraries(c-api-test PRIVATE spirv-legal::shared)
target_link_libraries(threads-test PRIVATE spirv-legal::shared Threads::Threads)
if(SPIRV_LEGAL_SANITIZE OR SPIRV_LEGAL_SANITIZE_THREADS)
  # The program brings the sanitizer's runtime, and the library needs its C++ part.
  set_target_properties(c-api-test threads-test PROPERTIES LINKER_LANGUAGE CXX)
endif()
add_test(NAME c-api COMMAND c-api-test ${PROJECT_SOURCE_DIR})
add_test(NAME threads COMMAND threads-test ${PROJECT_SOURCE_DIR}/examples/fabs.spvasm)
if(SPIRV_LEGAL_SANITIZE_THREADS)
  # Unoptimized, most of the build's time would go to these headers.
  target_precompile_headers(spirv-legal PRIVATE <algorithm> <functional> <map> <memory> <optional> <ranges>
                            <set> <span> <string> <unordered_map> <unordered_set> <variant> <vector>)
endif()

if(SPIRV_LEGAL_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_subdirectory(fuzz)
endif()

# The rest needs the tool, the plugin and LLVM's own tools.
if(NOT TARGET SPIRVLegal)
  return()
endif()
set(SPIRV_LEGAL_OPENCL_PREFIX "" CACHE PATH "Where PoCL, an OpenCL loader and clinfo are installed")
set(SPIRV_LEGAL_JUDGE_PREFIX "" CACHE PATH "Where spirv-val, glslang, vulkaninfo and lavapipe are installed")
set(SPIRV_LEGAL_LAYER_PREFIX "${SPIRV_LEGAL_JUDGE_PREFIX}" CACHE PATH "Where Khronos's validation layer is installed")

function(add_llvm_client target)
  add_executable(${target} ${ARGN})
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
endfunction()

add_llvm_client(generate-amd ${PROJECT_SOURCE_DIR}/passes/targets/data/generate_amd.cpp)
target_link_libraries(generate-amd PRIVATE LLVM spirv-legal spirv-legal-internals)

add_llvm_client(llvm-comparison-tests llvm/selector_test.cpp)
target_link_libraries(llvm-comparison-tests PRIVATE LLVM spirv-legal spirv-legal-internals GTest::gtest_main)
target_compile_options(llvm-comparison-tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>) # In LLVM's headers.
add_test(NAME llvm-comparison COMMAND llvm-comparison-tests --gtest_brief=1)

# PoCL brings a libLLVM of its own, so ours must be static and hidden.
file(GLOB sources CONFIGURE_DEPENDS execution/*.cpp)
add_llvm_client(execution-tests ${sources})
target_include_directories(execution-tests SYSTEM PRIVATE ${SPIRV_LEGAL_OPENCL_PREFIX}/include)
target_link_directories(execution-tests PRIVATE ${SPIRV_LEGAL_OPENCL_PREFIX}/lib)
target_link_libraries(execution-tests PRIVATE OpenCL GTest::gtest_main
                      ${LLVM_LIBRARY_DIR}/libLLVMSupport.a ${LLVM_LIBRARY_DIR}/libLLVMDemangle.a)
target_link_options(execution-tests PRIVATE LINKER:--exclude-libs=ALL)
target_compile_definitions(execution-tests PRIVATE CL_TARGET_OPENCL_VERSION=210
                           LLC="${LLVM_TOOLS_BINARY_DIR}/llc" PLUGIN="$<TARGET_FILE:SPIRVLegal>")
add_test(NAME execution COMMAND execution-tests --gtest_brief=1)
set_tests_properties(execution PROPERTIES
  ENVIRONMENT "POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl;OCL_ICD_VENDORS=${SPIRV_LEGAL_OPENCL_PREFIX}/etc/OpenCL/vendors"
  ENVIRONMENT_MODIFICATION "PATH=path_list_append:${SPIRV_LEGAL_OPENCL_PREFIX}/bin")

if(SPIRV_LEGAL_SANITIZE)
  set(runtime_name libasan.so)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    set(runtime_name libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so)
  endif()
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${runtime_name} COMMAND_ERROR_IS_FATAL ANY
                  OUTPUT_VARIABLE asan_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  foreach(host llc opt clang clang++)
    configure_file(lit/Inputs/sanitized_host.sh.in lit/hosts/${host} @ONLY)
  endforeach()
endif()

add_subdirectory(vulkan)

add_custom_target(lit-programs DEPENDS spirv-legal-tool spirv-legal-shared SPIRVLegal generate-amd vulkan-run)
find_program(LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
configure_file(lit/lit.site.cfg.py.in lit/lit.site.cfg.py @ONLY)
add_test(NAME lit COMMAND ${LIT} --succinct --verbose --show-unsupported ${CMAKE_CURRENT_BINARY_DIR}/lit)

add_subdirectory(probe)
