find_package(meshoptimizer REQUIRED)
sinew_add_tests(gltf sinew-gltf meshoptimizer::meshoptimizer cmocka m)
target_compile_definitions(gltf-test-helpers PUBLIC _XOPEN_SOURCE=700 SCRATCH="${CMAKE_CURRENT_BINARY_DIR}/")
