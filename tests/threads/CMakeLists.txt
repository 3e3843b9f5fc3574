# Apart from the runtime's other tests, which must also run where there are no threads.
find_package(Threads)
if(CMAKE_USE_PTHREADS_INIT AND NOT CMAKE_CROSSCOMPILING)
  add_executable(threads-crowd test_crowd.c)
  sinew_configure(threads-crowd)
  target_link_libraries(threads-crowd PRIVATE runtime-test-helpers Threads::Threads)
  add_test(NAME threads-crowd COMMAND threads-crowd)
endif()
