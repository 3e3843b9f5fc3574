# The loader and the review, on simdjson, meshoptimizer and Nettle.

find_package(simdjson REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(nettle REQUIRED nettle) # It has no CMake package, so an installed sinew links it by name.
set(gltf_dependencies simdjson::simdjson meshoptimizer::meshoptimizer
  "$<BUILD_INTERFACE:${nettle_LINK_LIBRARIES}>" $<INSTALL_INTERFACE:nettle>)

sinew_sources(gltf_sources src/json src/gltf src/measure src/review src/review/report)
sinew_objects(sinew-gltf-objects ${gltf_sources})
target_include_directories(sinew-gltf-objects SYSTEM PRIVATE ${nettle_INCLUDE_DIRS})
target_compile_definitions(sinew-gltf-objects PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(sinew-gltf-objects PRIVATE ${gltf_dependencies})

sinew_library(sinew-gltf sinew-base-objects sinew-text-objects sinew-gltf-objects)
target_link_libraries(sinew-gltf PUBLIC sinew PRIVATE ${gltf_dependencies})
target_link_libraries(sinew-gltf-shared PUBLIC sinew-shared PRIVATE ${gltf_dependencies})
