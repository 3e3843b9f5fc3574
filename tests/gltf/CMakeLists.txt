find_package(meshoptimizer REQUIRED)
sinew_add_tests(gltf sinew-gltf meshoptimizer::meshoptimizer m)
target_compile_definitions(gltf-test-helpers PUBLIC _XOPEN_SOURCE=700 SCRATCH="${CMAKE_CURRENT_BINARY_DIR}/")

# Compiled here, the adapter lacks Draco, and takes the place of the static library's.
add_executable(gltf-no-draco test_draco.c ${PROJECT_SOURCE_DIR}/src/io/gltf/import/draco.cc)
sinew_configure(gltf-no-draco)
target_link_libraries(gltf-no-draco PRIVATE gltf-test-helpers)
add_test(NAME gltf-no-draco COMMAND gltf-no-draco)
