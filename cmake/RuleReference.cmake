# The manual's rule reference becomes a string literal, for --explain and SARIF.
block()
  set(page ${PROJECT_SOURCE_DIR}/docs/rule-reference.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  file(READ ${page} text)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/passes/generated/api/rule_reference.inc
       CONTENT "R\"page(@text@)page\"" @ONLY)
endblock()
