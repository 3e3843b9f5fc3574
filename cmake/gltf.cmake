# The loader, on RapidJSON, meshoptimizer and, where it is found, Draco.

find_path(SINEW_RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED) # Headers alone, so nothing links it.
find_package(meshoptimizer REQUIRED)
set(gltf_dependencies meshoptimizer::meshoptimizer)

if(SINEW_DRACO)
  find_package(draco CONFIG QUIET)
endif()
if(SINEW_DRACO AND TARGET draco::draco)
  list(APPEND gltf_dependencies draco::draco)
  set_property(SOURCE src/io/gltf/import/draco.cc PROPERTY COMPILE_DEFINITIONS SNW_WITH_DRACO)
else()
  message(STATUS "Building without Draco: meshes that are compressed with it will be unavailable")
endif()

sinew_sources(gltf_sources src/offline/measure src/offline/fit src/offline/edit src/offline/compress src/io/json
  src/offline/retarget src/io/graph_file src/io/gltf/* src/io/motion)
sinew_objects(sinew-gltf-objects ${gltf_sources})
target_include_directories(sinew-gltf-objects SYSTEM PRIVATE ${SINEW_RAPIDJSON_INCLUDE_DIR})
target_compile_definitions(sinew-gltf-objects PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(sinew-gltf-objects PRIVATE ${gltf_dependencies})

sinew_library(sinew-gltf sinew-base-objects sinew-text-objects sinew-gltf-objects)
target_link_libraries(sinew-gltf PUBLIC sinew PRIVATE ${gltf_dependencies})
target_link_libraries(sinew-gltf-shared PUBLIC sinew-shared PRIVATE ${gltf_dependencies})
