# libspirv-legal.so: the static library's objects, with only the C API exported.
add_library(spirv-legal-shared SHARED $<TARGET_OBJECTS:spirv-legal>)
add_library(spirv-legal::shared ALIAS spirv-legal-shared)
set(exports ${PROJECT_SOURCE_DIR}/passes/api/c_api.map)
set_target_properties(spirv-legal-shared PROPERTIES OUTPUT_NAME spirv-legal EXPORT_NAME shared
                      VERSION ${PROJECT_VERSION} SOVERSION 0 LINKER_LANGUAGE CXX LINK_DEPENDS ${exports})
target_include_directories(spirv-legal-shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(spirv-legal-shared PRIVATE ${CMAKE_DL_LIBS})
target_link_options(spirv-legal-shared PRIVATE LINKER:--version-script=${exports})
spirv_legal_link_standalone(spirv-legal-shared)

if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(spirv-legal-shared PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()
install(TARGETS spirv-legal-shared EXPORT spirv-legal)

# Paths start from the file's own folder, so that the prefix can be moved.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
           OUTPUT_VARIABLE include_from_lib)
configure_file(${CMAKE_CURRENT_LIST_DIR}/spirv-legal.pc.in spirv-legal.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/spirv-legal.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
