# The command. It holds our libraries, so it runs from wherever it is put.
sinew_sources(command_sources cli/*)
list(FILTER command_sources EXCLUDE REGEX "/cli/manual/[^/]*$")
add_executable(sinew-command ${command_sources})
sinew_configure(sinew-command)
target_include_directories(sinew-command PRIVATE cli)
set_target_properties(sinew-command PROPERTIES
  OUTPUT_NAME sinew RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINKER_LANGUAGE CXX)
target_compile_definitions(sinew-command PRIVATE _XOPEN_SOURCE=700 $<$<BOOL:${SINEW_SANITIZE}>:SNW_SANITIZE>)
find_package(Threads REQUIRED)
target_link_libraries(sinew-command PRIVATE sinew-gltf sinew Threads::Threads)
