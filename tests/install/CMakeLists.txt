# These read ELF files and link plain programs, which instrumented libraries would get in the way of.
if(NOT SINEW_INSTALL OR SINEW_SANITIZE OR SINEW_COVERAGE OR CMAKE_CROSSCOMPILING
    OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

set(on_prefix command package package-without-nettle package-without-dependencies pkg-config runtime-stands-alone exports headers
  field-macros)
foreach(name prefix after-demo subdirectory ${on_prefix})
  add_test(NAME install-${name} COMMAND ${CMAKE_COMMAND} -E env
    CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} CMAKE=${CMAKE_COMMAND}
    CMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER} CMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
    bash ${CMAKE_CURRENT_SOURCE_DIR}/check ${name} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR})
endforeach()
list(TRANSFORM on_prefix PREPEND install-)
set_tests_properties(install-prefix PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(${on_prefix} PROPERTIES FIXTURES_REQUIRED installed)

# Puts the consumer's sources in the compile database, for warnings and clang-tidy.
sinew_objects(install-consumer-objects consumer/play.c consumer/load.c consumer/review.c consumer/fields.c)
