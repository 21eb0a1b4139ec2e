# conda's compilers put their own prefix on the run-time search path. A standalone binary needs
# nothing there, and searching it slows every start.
file(RPATH_REMOVE FILE ${BINARY})
# That rounds the file's time down, which could make it seem older than its inputs. A copy is new,
# and like an installed file it is cached in large pages, so it starts sooner than the linker's.
file(COPY_FILE ${BINARY} ${BINARY}.new)
file(RENAME ${BINARY}.new ${BINARY})
