set(probe ${PROJECT_SOURCE_DIR}/tools/probe)
set(structures ${CMAKE_CURRENT_BINARY_DIR}/feature_structures.inc)
add_custom_command(
  OUTPUT ${structures}
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${probe} ${Python3_EXECUTABLE} -B
          ${CMAKE_CURRENT_SOURCE_DIR}/generate_features.py ${VULKAN_REGISTRY} ${structures}
  DEPENDS generate_features.py ${probe}/generate_structures.py ${VULKAN_REGISTRY})
add_custom_target(vulkan-test-tables DEPENDS ${structures})
set(driver ${SPIRV_LEGAL_JUDGE_PREFIX}/share/vulkan/icd.d/lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json)

# These programs run none of our library, so a sanitizer would only report on the driver.
add_compile_options(-fno-sanitize=all)
add_link_options(-fno-sanitize=all)

add_library(lavapipe STATIC device.cpp feature_chain.cpp files.cpp)
add_dependencies(lavapipe vulkan-test-tables)
target_include_directories(lavapipe SYSTEM PUBLIC ${VULKAN_INCLUDE_DIR} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_directories(lavapipe PUBLIC ${SPIRV_LEGAL_JUDGE_PREFIX}/lib)
target_link_options(lavapipe PUBLIC LINKER:-rpath,${SPIRV_LEGAL_LAYER_PREFIX}/lib)
target_link_libraries(lavapipe PUBLIC vulkan ${CMAKE_DL_LIBS})
target_compile_definitions(lavapipe PRIVATE LAYER_PREFIX="${SPIRV_LEGAL_LAYER_PREFIX}"
  DRIVER_FILE="${driver}" PUBLIC VK_ENABLE_BETA_EXTENSIONS)

add_executable(vulkan-run run.cpp)
target_link_libraries(vulkan-run PRIVATE lavapipe CLI11::CLI11)

add_executable(vulkan-judge judge.cpp pipelines.cpp)
target_link_libraries(vulkan-judge PRIVATE lavapipe spirv-legal-json)

add_test(NAME validation-layer
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/compare.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
                 ${SPIRV_LEGAL_JUDGE_PREFIX} ${driver} ${CMAKE_CURRENT_BINARY_DIR}/shaders)
