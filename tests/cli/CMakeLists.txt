find_package(simdjson REQUIRED)
sinew_add_tests(cli simdjson::simdjson m)
add_dependencies(cli-test-helpers sinew-command sinew-models)
target_compile_definitions(cli-test-helpers PUBLIC _XOPEN_SOURCE=700
  COMMAND_PATH="$<TARGET_FILE:sinew-command>" DATA="${CMAKE_CURRENT_SOURCE_DIR}/data/"
  DOCS="${PROJECT_SOURCE_DIR}/docs/" MODELS="${PROJECT_BINARY_DIR}/models/"
  SCRATCH="${CMAKE_CURRENT_BINARY_DIR}/")
add_library(cli-fail-allocation MODULE preload/fail_allocation.c)
sinew_configure(cli-fail-allocation)
set_target_properties(cli-fail-allocation PROPERTIES C_VISIBILITY_PRESET default)
target_compile_definitions(cli-fail-allocation PRIVATE _GNU_SOURCE)
target_link_libraries(cli-fail-allocation PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(cli-faults cli-fail-allocation)
target_compile_definitions(cli-faults PRIVATE _GNU_SOURCE
  FAIL_ALLOCATION_PATH="$<$<NOT:$<BOOL:${SINEW_SANITIZE}>>:$<TARGET_FILE:cli-fail-allocation>>")
target_link_libraries(cli-bind PRIVATE sinew-gltf)
target_compile_definitions(cli-files PRIVATE IS_SANITIZED=$<BOOL:${SINEW_SANITIZE}>)
