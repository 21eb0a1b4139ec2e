include(${CMAKE_CURRENT_LIST_DIR}/spirv-legal-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/spirv-legal-check.cmake)
