# Builds the parts of meshoptimizer, Nettle and Draco that we call, from the source packages that scripts/fetch-sources
# has put in SINEW_LIBRARY_SOURCES. It serves a cross build of the command, for which there are no packages to install.

# usage: sinew_library_from_source(TARGET FOLDER SOURCE...), with sources and headers in the folder
function(sinew_library_from_source target folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE sources)
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} SYSTEM PUBLIC ${folder})
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17 POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -ffp-contract=off)
endfunction()

sinew_library_from_source(meshoptimizer ${SINEW_LIBRARY_SOURCES}/meshoptimizer/src
  indexcodec.cpp vertexcodec.cpp vertexfilter.cpp)
add_library(meshoptimizer::meshoptimizer ALIAS meshoptimizer)

file(GLOB nettle_sources RELATIVE ${SINEW_LIBRARY_SOURCES}/nettle ${SINEW_LIBRARY_SOURCES}/nettle/sha256-compress*.c)
sinew_library_from_source(nettle ${SINEW_LIBRARY_SOURCES}/nettle base64-encode.c sha256.c write-be32.c ${nettle_sources})
set(nettle_FOUND TRUE)
set(nettle_INCLUDE_DIRS ${SINEW_LIBRARY_SOURCES})

if(SINEW_DRACO)
  # Draco's own build has no way to leave out the encoders, which take most of its time.
  set(draco ${SINEW_LIBRARY_SOURCES}/draco/src)
  file(GLOB_RECURSE draco_sources RELATIVE ${draco} ${draco}/*.cc)
  list(FILTER draco_sources INCLUDE REGEX "^draco/(attributes|compression|core|mesh|metadata|point_cloud)/")
  list(FILTER draco_sources EXCLUDE REGEX "test|encod")
  sinew_library_from_source(draco ${draco} ${draco_sources})
  add_library(draco::draco ALIAS draco)
  set(features MESH_COMPRESSION POINT_CLOUD_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER PREDICTIVE_EDGEBREAKER
    BACKWARDS_COMPATIBILITY)
  list(TRANSFORM features REPLACE "(.+)" "#define DRACO_\\1_SUPPORTED\n")
  string(CONCAT features ${features})
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/features/draco/draco_features.h CONTENT "${features}")
  target_include_directories(draco SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/features)
endif()
