add_library(text-under-test STATIC $<TARGET_OBJECTS:sinew-text-objects> $<TARGET_OBJECTS:sinew-base-objects>)
sinew_add_tests(text text-under-test m)
target_compile_definitions(text-test-helpers PUBLIC _XOPEN_SOURCE=700)
