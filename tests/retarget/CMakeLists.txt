sinew_add_tests(retarget sinew-gltf m)
add_dependencies(retarget-avatars sinew-models)
target_compile_definitions(retarget-test-helpers PUBLIC MODELS="${PROJECT_BINARY_DIR}/models/")
