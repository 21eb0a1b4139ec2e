cmake_minimum_required(VERSION 3.25)
project(client C)
set(source ../../../c_api/api_test.c)

find_package(spirv-legal 0.1 REQUIRED)
add_executable(from-cmake ${source})
target_link_libraries(from-cmake PRIVATE spirv-legal::shared)

find_package(PkgConfig REQUIRED)
pkg_check_modules(described REQUIRED IMPORTED_TARGET spirv-legal)
add_executable(from-pkg-config ${source})
target_link_libraries(from-pkg-config PRIVATE PkgConfig::described)
