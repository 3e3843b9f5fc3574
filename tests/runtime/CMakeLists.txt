# These use no loader and no test library, so that they run on cross targets too.
option(SINEW_TEST_SHARED "Run the runtime's tests against the shared library" OFF)
if(SINEW_TEST_SHARED)
  # Windows looks for a DLL beside the program.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  sinew_add_tests(runtime sinew-shared $<$<NOT:$<BOOL:${MSVC}>>:m>)
  target_compile_definitions(runtime-curves PRIVATE TEST_SHARED)
else()
  sinew_add_tests(runtime sinew)
endif()

if(TARGET easing_functions)
  add_test(NAME example-easing-table COMMAND easing_functions --csv)
  set_tests_properties(example-easing-table PROPERTIES PASS_REGULAR_EXPRESSION "^name,t,value\n.*\ncubic_in,0.50,0.125\n")
endif()
