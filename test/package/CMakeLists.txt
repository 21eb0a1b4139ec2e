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
