set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

file(GLOB grammars ${SPIRV_GRAMMAR_DIR}/*.grammar.json)
add_custom_command(
  OUTPUT ${generated}/grammar/enums.h ${generated}/grammar/tables.inc
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/grammar/generate_tables.py
          ${SPIRV_GRAMMAR_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/grammar/overlay.json ${generated}/grammar
  DEPENDS grammar/generate_tables.py grammar/load_grammar.py grammar/overlay.json ${grammars}
  COMMENT "Generating the grammar tables")
add_custom_command(
  OUTPUT ${generated}/grammar/accessors.h ${generated}/grammar/extended_accessors.h
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/grammar/generate_accessors.py
          ${SPIRV_GRAMMAR_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/grammar/overlay.json ${generated}/grammar
  DEPENDS grammar/generate_accessors.py grammar/load_grammar.py grammar/overlay.json ${grammars}
  COMMENT "Generating the operand accessors")

set(target_data ${CMAKE_CURRENT_SOURCE_DIR}/targets/data)
add_custom_command(
  OUTPUT ${generated}/targets/vulkan_tables.inc
  COMMAND Python3::Interpreter -B ${target_data}/generate_vulkan_tables.py ${target_data}
          ${generated}/targets/vulkan_tables.inc
  DEPENDS ${target_data}/generate_vulkan_tables.py ${target_data}/vulkan.json
          ${target_data}/vulkan_overlay.json ${target_data}/vulkan_minimums.json
  COMMENT "Generating the Vulkan tables")

# The built-in targets become tables, by way of the code that reads any target file.
add_executable(spirv-legal-generate-built-in targets/data/generate_built_in.cpp
               grammar/grammar.cpp support/text.cpp support/version.cpp targets/claims.cpp targets/json.cpp
               targets/profile.cpp targets/target_file.cpp targets/vulkan_registry.cpp
               ${generated}/grammar/enums.h ${generated}/targets/vulkan_tables.inc)
set_target_properties(spirv-legal-generate-built-in PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_features(spirv-legal-generate-built-in PRIVATE cxx_std_20)
target_include_directories(spirv-legal-generate-built-in PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(spirv-legal-generate-built-in PRIVATE spirv-legal-internals)
set(built_in_files ${target_data}/intel.json ${target_data}/amd.json)
add_custom_command(
  OUTPUT ${generated}/targets/built_in_tables.inc
  COMMAND spirv-legal-generate-built-in ${generated}/targets/built_in_tables.inc ${built_in_files}
  DEPENDS spirv-legal-generate-built-in ${built_in_files}
  COMMENT "Generating the built-in targets' tables")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(targets/data|containers)/[^/]*$")
add_library(spirv-legal STATIC ${sources} ${generated}/grammar/enums.h ${generated}/grammar/accessors.h
                               ${generated}/targets/vulkan_tables.inc ${generated}/targets/built_in_tables.inc)
add_library(spirv-legal::spirv-legal ALIAS spirv-legal)
set_target_properties(spirv-legal PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_compile_features(spirv-legal PUBLIC cxx_std_20)
target_include_directories(spirv-legal PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                              $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(spirv-legal PRIVATE ${CMAKE_DL_LIBS} $<BUILD_INTERFACE:spirv-legal-internals>)

# The private headers, for the library and its unit tests.
add_library(spirv-legal-internals INTERFACE)
target_include_directories(spirv-legal-internals INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(spirv-legal-internals SYSTEM INTERFACE ${generated} ${SPIRV_TOOLS_INCLUDE_DIR})
target_link_libraries(spirv-legal-internals INTERFACE spirv-legal-json)

set_source_files_properties(support/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS SPIRV_LEGAL_RELEASE="${PROJECT_VERSION}")

# The library holds no path to SPIRV-Tools. It looks beside the binary that it is linked into, so
# the build tree has a link where an installation has its copy.
set(build_bundle ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/spirv-legal)
file(MAKE_DIRECTORY ${build_bundle})
file(CREATE_LINK ${SPIRV_TOOLS_LIBRARY} ${build_bundle}/${SPIRV_TOOLS_NAME} SYMBOLIC)
cmake_path(RELATIVE_PATH SPIRV_TOOLS_BUNDLE_DIR BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR} OUTPUT_VARIABLE from_bin)
# From an installed program, from a shared library, and from the build tree's programs.
set(bundles $ORIGIN/${from_bin} $ORIGIN/spirv-legal $ORIGIN/../lib/spirv-legal)
if(SPIRV_LEGAL_SANITIZE)
  # ASan wraps dlopen, so $ORIGIN would be its runtime's folder.
  set(bundles ${build_bundle})
endif()
list(REMOVE_DUPLICATES bundles)
list(TRANSFORM bundles REPLACE ".+" "\"\\0/${SPIRV_TOOLS_NAME}\"")
list(JOIN bundles "," bundles)
set_property(SOURCE formats/spirv_tools.cpp PROPERTY COMPILE_DEFINITIONS
             SPIRV_TOOLS_BUNDLED=${bundles} SPIRV_TOOLS_NAME="${SPIRV_TOOLS_NAME}")
# Another project's binaries may be anywhere, so they get the folder on their search path.
if(PROJECT_IS_TOP_LEVEL)
  target_link_options(spirv-legal INTERFACE
                      $<INSTALL_INTERFACE:LINKER:-rpath=$<INSTALL_PREFIX>/${SPIRV_TOOLS_BUNDLE_DIR}>)
else()
  target_link_options(spirv-legal INTERFACE LINKER:-rpath=${build_bundle})
endif()

if(SPIRV_LEGAL_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_compile_options(spirv-legal PRIVATE -fsanitize=fuzzer-no-link)
endif()

if(SPIRV_LEGAL_BUILD_TOOLS OR SPIRV_LEGAL_BUILD_TESTS)
  add_subdirectory(containers)
endif()
