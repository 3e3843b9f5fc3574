sinew_add_tests(measure sinew-gltf cmocka m)
