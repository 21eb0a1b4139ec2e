# An outside project, which the tests in test/lit/package build.
cmake_minimum_required(VERSION 3.25)
project(client C CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(spirv-legal GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(spirv-legal)
else()
  find_package(spirv-legal 0.1 REQUIRED)
endif()

add_executable(from-cxx client.cpp)
target_link_libraries(from-cxx PRIVATE spirv-legal::spirv-legal)
add_executable(from-c client.c)
target_link_libraries(from-c PRIVATE spirv-legal::spirv-legal)

# Libraries that hold SHADER, checked for a target that takes it and for one that doesn't.
if(SHADER)
  foreach(library accepted refused)
    add_library(${library} SHARED EXCLUDE_FROM_ALL embedded.c)
    target_compile_definitions(${library} PRIVATE SHADER="${SHADER}")
  endforeach()
  spirv_legal_check(accepted)
  spirv_legal_check(refused --spirv-ext=+SPV_KHR_bfloat16)
endif()

if(TARGET spirv-legal::plugin)
  file(GENERATE OUTPUT tool-path CONTENT $<TARGET_FILE:spirv-legal::tool>)
  file(GENERATE OUTPUT plugin-path CONTENT $<TARGET_FILE:spirv-legal::plugin>)
endif()

add_executable(from-c-shared client.c)
target_link_libraries(from-c-shared PRIVATE spirv-legal::shared)
