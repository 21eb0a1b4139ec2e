add_executable(bench-in-process in_process.cpp)
target_link_libraries(bench-in-process PRIVATE spirv-legal spirv-legal-internals)
spirv_legal_link_standalone(bench-in-process)

add_executable(bench-peak-memory peak_memory.c)
