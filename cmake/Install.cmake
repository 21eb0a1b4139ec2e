include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/spirv-legal)

install(TARGETS spirv-legal EXPORT spirv-legal)
install(DIRECTORY include/spirv-legal TYPE INCLUDE)
install(EXPORT spirv-legal NAMESPACE spirv-legal:: FILE spirv-legal-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(spirv-legal-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/spirv-legal-config.cmake cmake/spirv-legal-check.cmake
              ${PROJECT_BINARY_DIR}/spirv-legal-config-version.cmake DESTINATION ${package_dir})
install(FILES LICENSE README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC FILES_MATCHING PATTERN *.md)

# With its own SPIRV-Tools, the package reads assembly wherever it is unpacked.
file(REAL_PATH ${SPIRV_TOOLS_LIBRARY} spirv_tools_file)
install(FILES ${spirv_tools_file} DESTINATION ${SPIRV_TOOLS_BUNDLE_DIR} RENAME ${SPIRV_TOOLS_NAME})
install(CODE "
  cmake_path(APPEND CMAKE_INSTALL_PREFIX \"${SPIRV_TOOLS_BUNDLE_DIR}\" ${SPIRV_TOOLS_NAME} OUTPUT_VARIABLE copy)
  file(RPATH_REMOVE FILE \"\$ENV{DESTDIR}\${copy}\")")

if(SPIRV_LEGAL_BUILD_TOOLS)
  install(TARGETS spirv-legal-tool EXPORT spirv-legal)
  install(FILES docs/spirv-legal.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
if(TARGET spirv-legal-probe)
  install(TARGETS spirv-legal-probe)
endif()
if(TARGET SPIRVLegal)
  install(TARGETS SPIRVLegal EXPORT spirv-legal LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
endif()

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME spirv-legal-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
