sinew_add_tests(measure sinew-gltf m)
add_dependencies(measure-memory sinew-models)
target_compile_definitions(measure-memory PRIVATE MODELS="${PROJECT_BINARY_DIR}/models/"
  DATA="${PROJECT_SOURCE_DIR}/tests/cli/data/")
