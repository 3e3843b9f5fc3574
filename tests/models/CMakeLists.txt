if(NOT TARGET sinew-gltf)
  return()
endif()

foreach(name arm figure)
  string(TOUPPER ${name} upper)
  add_executable(models-${name} test_${name}.c)
  sinew_configure(models-${name})
  target_link_libraries(models-${name} PRIVATE test-harness sinew-model-kit sinew-gltf)
  target_compile_definitions(models-${name} PRIVATE ${upper}_GLB="${SINEW_MODELS_DIR}/${name}.glb")
  add_test(NAME models-${name} COMMAND models-${name})
endforeach()

# At 3 s the cup is pressed on the part, over the outfeed stand.
add_test(NAME models-demo COMMAND sh ${PROJECT_SOURCE_DIR}/scripts/demo ${PROJECT_BINARY_DIR})
set_tests_properties(models-demo PROPERTIES PASS_REGULAR_EXPRESSION " 3\\.00 [^\n]*100% +amber +\\.+@ .*watch the arm: [^\n]*/arm\\.html")
