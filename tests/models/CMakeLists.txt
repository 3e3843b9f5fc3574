if(NOT TARGET sinew-gltf)
  return()
endif()

find_package(cmocka CONFIG REQUIRED)
add_executable(models-arm test_arm.c)
sinew_configure(models-arm)
target_link_libraries(models-arm PRIVATE sinew-model-kit sinew-gltf ${CMOCKA_LIBRARIES})
target_compile_definitions(models-arm PRIVATE ARM_GLB="${SINEW_MODELS_DIR}/arm.glb")
add_test(NAME models-arm COMMAND models-arm)

# At 3 s the cup is pressed on the part, over the outfeed stand.
add_test(NAME models-demo COMMAND sh ${PROJECT_SOURCE_DIR}/scripts/demo ${PROJECT_BINARY_DIR})
set_tests_properties(models-demo PROPERTIES PASS_REGULAR_EXPRESSION " 3\\.00 [^\n]*100% +amber +\\.+@ ")
