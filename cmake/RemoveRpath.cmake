# conda's compilers put their own prefix on the run-time search path. A standalone binary needs
# nothing there, and searching it slows every start.
file(RPATH_REMOVE FILE ${BINARY})
