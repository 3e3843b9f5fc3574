# These run on whatever OpenGL needs no display, which as a rule is Mesa's.
if(NOT TARGET sinew-viewer)
  return()
endif()

add_executable(shader-vertices test_vertices.c)
sinew_configure(shader-vertices)
target_link_libraries(shader-vertices PRIVATE sinew-viewer runtime-test-helpers)
add_test(NAME shader-vertices COMMAND shader-vertices)
set(tests shader-vertices)

foreach(name IN LISTS SINEW_WINDOW_EXAMPLES)
  add_test(NAME example-${name} COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/check-example $<TARGET_FILE:${name}>)
  list(APPEND tests example-${name})
endforeach()

# Mesa leaks, and is unloaded before LeakSanitizer could match a suppression to it.
set_tests_properties(${tests} PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
