sinew_add_tests(review sinew-model-kit sinew-gltf m)
target_compile_definitions(review-test-helpers PUBLIC PROFILES="${CMAKE_CURRENT_BINARY_DIR}/")
