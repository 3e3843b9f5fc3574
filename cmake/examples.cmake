# The examples, each built as examples/NAME in the build folder.
function(sinew_add_example name)
  add_executable(${name} examples/${name}.c)
  sinew_configure(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

sinew_add_example(easing_functions sinew)
