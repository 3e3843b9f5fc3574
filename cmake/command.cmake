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

if(MINGW)
  enable_language(RC)
  set(manifest ${PROJECT_SOURCE_DIR}/cli/shell/windows.manifest)
  set(resources ${PROJECT_BINARY_DIR}/windows.rc)
  file(CONFIGURE OUTPUT ${resources} CONTENT "#include <winuser.h>\n1 RT_MANIFEST \"${manifest}\"\n")
  set_property(SOURCE ${resources} PROPERTY OBJECT_DEPENDS ${manifest})
  add_library(sinew-resources OBJECT ${resources})
  target_link_libraries(sinew-command PRIVATE sinew-resources)
  target_link_options(sinew-command PRIVATE -static) # So that it needs no DLL of MinGW's.
endif()
