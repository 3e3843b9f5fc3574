# These use no loader, so that they run on cross targets too.
option(SINEW_TEST_SHARED "Run the runtime's tests against the shared library" OFF)
if(SINEW_TEST_SHARED)
  # Windows looks for a DLL beside the program.
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  sinew_add_tests(runtime sinew-shared $<$<NOT:$<BOOL:${MSVC}>>:m>)
  target_compile_definitions(runtime-curves PRIVATE TEST_SHARED)
  # These tests seal the packs that they alter, with a function that the library does not export.
  foreach(test runtime-pack runtime-compressed)
    target_sources(${test} PRIVATE ${PROJECT_SOURCE_DIR}/src/runtime/pack/checksum.c)
  endforeach()
else()
  sinew_add_tests(runtime sinew)
endif()

if(TARGET easing_functions)
  add_test(NAME example-easing-table COMMAND easing_functions --csv)
  set_tests_properties(example-easing-table PROPERTIES PASS_REGULAR_EXPRESSION "^name,t,value\n.*\ncubic_in,0.50,0.125\n")
endif()

# A cross target may have no files, so the pack becomes part of the program.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS data/version-1.sinew)
file(READ data/version-1.sinew pack HEX)
string(REGEX REPLACE "(..)" "0x\\1," pack "${pack}")
file(CONFIGURE OUTPUT version-1.inc CONTENT "${pack}\n")
target_include_directories(runtime-pack PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
