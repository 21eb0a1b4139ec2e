# Designated initializers leave most fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffunction-sections -fdata-sections)
# GCC takes the span that a temporary operand accessor returns for a reference into it.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
endif()

if(SPIRV_LEGAL_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
if(SPIRV_LEGAL_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()

# Links a target so that it starts quickly, and runs with any system's C++ runtime.
function(spirv_legal_link_standalone target)
  if(NOT SPIRV_LEGAL_SANITIZE AND NOT SPIRV_LEGAL_SANITIZE_THREADS)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc
                        LINKER:--gc-sections,--as-needed,--exclude-libs=ALL
                        $<$<CONFIG:Release>:LINKER:--strip-debug>)
    add_custom_command(TARGET ${target} POST_BUILD
                       COMMAND ${CMAKE_COMMAND} -DBINARY=$<TARGET_FILE:${target}>
                               -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/RemoveRpath.cmake)
  else()
    # A plugin must share its host's operator new and static guards, which sanitizers replace.
    target_link_options(${target} PRIVATE
      "$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-static-libstdc++;-static-libgcc>")
  endif()
endfunction()
