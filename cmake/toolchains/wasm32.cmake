# The runtime as WebAssembly with 128-bit SIMD, by clang and wasi-libc.
# Debian's clang finds wasi-libc by itself. With the WASI SDK, set CMAKE_C_COMPILER to the SDK's clang.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
set(CMAKE_C_COMPILER clang CACHE STRING "The C compiler")
set(CMAKE_C_COMPILER_TARGET wasm32-wasi)
set(CMAKE_C_FLAGS_INIT -msimd128)
set(CMAKE_EXECUTABLE_SUFFIX_C .wasm)

# The stack goes first, so that an overflow traps and cannot write over the data.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,--stack-first -Wl,-z,stack-size=1048576")

set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_CURRENT_LIST_DIR}/../../scripts/run-wasm)
set(SINEW_RUNTIME_ONLY ON CACHE BOOL "Build the runtime library alone")
