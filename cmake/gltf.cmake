# The loader, on RapidJSON, meshoptimizer and, where it is found, Draco.

# Headers alone, so nothing links it.
find_path(SINEW_RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED PATHS /usr/include /usr/local/include)
set(rapidjson_folder ${SINEW_RAPIDJSON_INCLUDE_DIR})
if(CMAKE_CROSSCOMPILING) # Its folder alone is linked in, so that the build sees none of the host's other headers.
  set(rapidjson_folder ${PROJECT_BINARY_DIR}/private)
  file(CREATE_LINK ${SINEW_RAPIDJSON_INCLUDE_DIR}/rapidjson ${rapidjson_folder}/rapidjson SYMBOLIC)
endif()
if(NOT TARGET meshoptimizer::meshoptimizer)
  find_package(meshoptimizer REQUIRED)
endif()
set(gltf_dependencies meshoptimizer::meshoptimizer)

if(SINEW_DRACO AND NOT TARGET draco::draco)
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
target_include_directories(sinew-gltf-objects SYSTEM PRIVATE ${rapidjson_folder})
target_compile_definitions(sinew-gltf-objects PRIVATE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
target_link_libraries(sinew-gltf-objects PRIVATE ${gltf_dependencies})

sinew_library(sinew-gltf sinew-base-objects sinew-text-objects sinew-gltf-objects)
target_link_libraries(sinew-gltf PUBLIC sinew PRIVATE ${gltf_dependencies})
target_link_libraries(sinew-gltf-shared PUBLIC sinew-shared PRIVATE ${gltf_dependencies})
