# The review library, with its reports and its page, on Nettle. Without Nettle there is no target sinew-review.
# Linking sinew-gltf offers it to the linker, which leaves it out of a program that does not call it.

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT TARGET nettle)
  pkg_check_modules(nettle QUIET nettle)
endif()
if(NOT nettle_FOUND)
  message(NOTICE "Building without the review and the command: they need Nettle and pkg-config.")
  return()
endif()

sinew_sources(review_sources src/review/*)
include(${CMAKE_CURRENT_LIST_DIR}/web.cmake)
sinew_objects(sinew-review-objects ${review_sources} ${web_source})
target_include_directories(sinew-review-objects SYSTEM PRIVATE ${nettle_INCLUDE_DIRS})
target_compile_definitions(sinew-review-objects PRIVATE _XOPEN_SOURCE=700)
sinew_library(sinew-review sinew-review-objects)

# Around a library, these make a program need it only if it calls it.
if(UNIX AND NOT APPLE)
  set(as_needed -Wl,--push-state,--as-needed)
  set(end_as_needed -Wl,--pop-state)
  # The shared loader hides its insides, so the shared review has a hidden copy of those that it uses.
  target_link_options(sinew-review-shared PRIVATE LINKER:--exclude-libs,ALL)
endif()
# One word, since CMake merges repeated flags.
set(nettle_flag ${as_needed} -lnettle ${end_as_needed})
list(JOIN nettle_flag "," nettle_flag)
string(REPLACE ",-Wl," "," nettle_flag "${nettle_flag}")
if(TARGET nettle)
  set(nettle_flag nettle)
  set(nettle_LINK_LIBRARIES nettle)
endif()

target_link_libraries(sinew-review PUBLIC sinew-gltf INTERFACE ${nettle_flag})
target_link_directories(sinew-review INTERFACE "$<BUILD_INTERFACE:${nettle_LIBRARY_DIRS}>")
target_link_libraries(sinew-review-shared
  PUBLIC sinew-shared PRIVATE $<TARGET_FILE:sinew-gltf> ${gltf_dependencies} ${nettle_LINK_LIBRARIES})
set_target_properties(sinew-review-shared PROPERTIES LINKER_LANGUAGE CXX)
add_dependencies(sinew-review-shared sinew-gltf)

# An installed sinew-gltf gets the static review from sinew-config.cmake, where Nettle is found.
target_link_libraries(sinew-gltf INTERFACE $<BUILD_INTERFACE:sinew-review>)
target_link_libraries(sinew-gltf-shared INTERFACE ${as_needed} sinew-review-shared ${end_as_needed})
