# The command as one WebAssembly module, in the build that npm.cmake starts. npm/wasm has what WASI lacks, and
# the calls into JavaScript that stand in for Draco, meshoptimizer and Nettle.
set(CMAKE_CXX_COMPILER ${CMAKE_C_COMPILER})
set(CMAKE_CXX_COMPILER_TARGET ${CMAKE_C_COMPILER_TARGET})
set(CMAKE_CXX_FLAGS_INIT "-msimd128 -fno-exceptions -fno-rtti")
enable_language(CXX)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${SINEW_COMMAND_SOURCES})
file(READ ${SINEW_COMMAND_SOURCES} shared_sources)
list(FILTER shared_sources EXCLUDE REGEX "/(import/draco\\.cc|read/meshopt\\.c|shell/heap\\.cc)$")
sinew_sources(own_sources npm/wasm)

# These two folders alone are linked in, so that the build sees none of the host's other headers.
find_path(SINEW_FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h PATHS /usr/include /usr/local/include REQUIRED)
file(CREATE_LINK ${SINEW_FAST_FLOAT_INCLUDE_DIR}/fast_float ${PROJECT_BINARY_DIR}/private/fast_float SYMBOLIC)
file(CREATE_LINK ${SINEW_RAPIDJSON_INCLUDE_DIR}/rapidjson ${PROJECT_BINARY_DIR}/private/rapidjson SYMBOLIC)

add_executable(sinew-wasm-command ${shared_sources} ${own_sources})
sinew_configure(sinew-wasm-command)
set_target_properties(sinew-wasm-command PROPERTIES OUTPUT_NAME sinew SUFFIX .wasm LINKER_LANGUAGE C)
target_include_directories(sinew-wasm-command PRIVATE cli)
target_include_directories(sinew-wasm-command SYSTEM PRIVATE npm/wasm/include ${PROJECT_BINARY_DIR}/private)
target_compile_definitions(sinew-wasm-command PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(sinew-wasm-command PRIVATE sinew c++ c++abi)
target_link_options(sinew-wasm-command PRIVATE -mexec-model=reactor
  "LINKER:--strip-all,--export=malloc,--export=free,--wrap=access,--max-memory=4294967296")
