set(structures ${CMAKE_CURRENT_BINARY_DIR}/vulkan_structures.inc)
add_custom_command(
  OUTPUT ${structures}
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generate_structures.py ${VULKAN_REGISTRY} ${structures}
  DEPENDS generate_structures.py ${VULKAN_REGISTRY}
  COMMENT "Generating the tables of Vulkan's structures")

add_executable(spirv-legal-probe child.cpp main.cpp opencl.cpp vulkan.cpp ${structures})
target_include_directories(spirv-legal-probe SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(spirv-legal-probe PRIVATE VK_NO_PROTOTYPES VK_ENABLE_BETA_EXTENSIONS
                           SPIRV_LEGAL_RELEASE="${PROJECT_VERSION}")
target_link_libraries(spirv-legal-probe PRIVATE spirv-legal spirv-legal-internals ${CMAKE_DL_LIBS})
spirv_legal_link_standalone(spirv-legal-probe)
