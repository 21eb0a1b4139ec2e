# A library of its own, so that only the tool needs zstd and zlib. They are linked statically, since
# loading them would slow every start.
find_library(ZSTD_STATIC_LIBRARY libzstd.a REQUIRED)
find_library(ZLIB_STATIC_LIBRARY libz.a REQUIRED)
find_path(ZSTD_HEADER_DIR zstd.h REQUIRED)
find_path(ZLIB_HEADER_DIR zlib.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(spirv-legal-containers STATIC ${sources})
target_include_directories(spirv-legal-containers PUBLIC ..)
target_include_directories(spirv-legal-containers SYSTEM PRIVATE ${ZSTD_HEADER_DIR} ${ZLIB_HEADER_DIR})
target_link_libraries(spirv-legal-containers PRIVATE spirv-legal spirv-legal-internals
                      ${ZSTD_STATIC_LIBRARY} ${ZLIB_STATIC_LIBRARY})
if(SPIRV_LEGAL_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_compile_options(spirv-legal-containers PRIVATE -fsanitize=fuzzer-no-link)
endif()
