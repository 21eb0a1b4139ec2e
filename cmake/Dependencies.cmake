find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# Link spirv-legal-json for RapidJSON. It is in a namespace of ours, so that a program can link
# our static library beside a RapidJSON with another version or other settings.
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
add_library(spirv-legal-json INTERFACE)
target_include_directories(spirv-legal-json SYSTEM INTERFACE ${RAPIDJSON_INCLUDE_DIR})
target_compile_definitions(spirv-legal-json INTERFACE RAPIDJSON_NAMESPACE=spirv_legal::rapidjson RAPIDJSON_HAS_STDSTRING=1)
# Its SSE2 code reads to the end of a text's last aligned block, which ASan would report.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT SPIRV_LEGAL_SANITIZE)
  target_compile_definitions(spirv-legal-json INTERFACE RAPIDJSON_SSE2)
endif()

# Named after the newest grammar that we read, so that older copies of SPIRV-Headers are passed over.
find_path(SPIRV_GRAMMAR_DIR extinst.arm.motion-engine.100.grammar.json
          PATH_SUFFIXES spirv/unified1 include/spirv/unified1)
if(NOT SPIRV_GRAMMAR_DIR)
  message(FATAL_ERROR "SPIRV-Headers 1.4.350 or later was not found. Add its prefix to CMAKE_PREFIX_PATH.")
endif()

# Loaded at run time rather than linked.
find_library(SPIRV_TOOLS_LIBRARY SPIRV-Tools-shared REQUIRED)
find_path(SPIRV_TOOLS_INCLUDE_DIR spirv-tools/libspirv.h REQUIRED)
cmake_path(GET SPIRV_TOOLS_LIBRARY FILENAME SPIRV_TOOLS_NAME)
set(SPIRV_TOOLS_BUNDLE_DIR ${CMAKE_INSTALL_LIBDIR}/spirv-legal)

if(SPIRV_LEGAL_BUILD_TOOLS)
  find_package(CLI11 2.3 REQUIRED)
  find_package(Threads REQUIRED)
  find_package(LLVM 22.1 CONFIG QUIET)
  if(NOT TARGET LLVM)
    message(STATUS "LLVM 22 with its shared library was not found, so the plugin won't be built")
  endif()
  # The probe's tables are generated from the registry, so the headers must be the ones beside it.
  find_file(VULKAN_REGISTRY vk.xml PATH_SUFFIXES share/vulkan/registry)
  cmake_path(GET VULKAN_REGISTRY PARENT_PATH registry_dir)
  find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h PATHS ${registry_dir}/../../../include NO_DEFAULT_PATH)
  if(NOT VULKAN_REGISTRY OR NOT VULKAN_INCLUDE_DIR)
    message(STATUS "Vulkan's headers and vk.xml were not found, so spirv-legal-probe won't be built")
  endif()
endif()
if(SPIRV_LEGAL_REQUIRE_PLUGIN AND NOT TARGET LLVM)
  message(FATAL_ERROR "The plugin needs LLVM 22 with its shared library, and SPIRV_LEGAL_BUILD_TOOLS. "
                      "Add LLVM's prefix to CMAKE_PREFIX_PATH.")
endif()
