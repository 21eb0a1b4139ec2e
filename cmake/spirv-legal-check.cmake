# spirv_legal_check(<target> [options...])
#
# Runs spirv-legal with the options on the target's file each time that it is built, and fails the
# build unless every module in it is legal. Relative paths start at the current source directory.
function(spirv_legal_check target)
  if(NOT TARGET spirv-legal::tool)
    message(FATAL_ERROR "spirv_legal_check needs the tool. Build spirv-legal with SPIRV_LEGAL_BUILD_TOOLS.")
  endif()
  get_target_property(type ${target} TYPE)
  if(NOT type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE)_LIBRARY)$")
    message(FATAL_ERROR "spirv_legal_check needs an executable or a static, shared or module library, "
                        "but the type of '${target}' is ${type}.")
  endif()
  add_custom_command(TARGET ${target} POST_BUILD
                     COMMAND $<TARGET_FILE:spirv-legal::tool> ${ARGN} -- $<TARGET_FILE:${target}>
                     WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                     COMMENT "Checking the SPIR-V in ${target}" VERBATIM)
endfunction()
