# What cp writes is cached in large pages, so it starts sooner than the linker's file or CMake's copy.
execute_process(COMMAND cp ${BINARY} ${BINARY}.new COMMAND_ERROR_IS_FATAL ANY)
# conda's compilers put their own prefix on the run-time search path. A standalone binary needs
# nothing there, and searching it slows every start.
file(RPATH_REMOVE FILE ${BINARY}.new)
# With any time but the linker's, Ninja would link it again.
execute_process(COMMAND touch -r ${BINARY} ${BINARY}.new COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${BINARY}.new ${BINARY})
