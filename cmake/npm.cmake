# The target sinew-web, which makes sinew.html and the npm package. Both hold the whole command as WebAssembly. A second
# build of this project compiles that from the sources of this build's own targets, so it has every verb.

if(SINEW_COMMAND_SOURCES)
  include(${CMAKE_CURRENT_LIST_DIR}/wasm_command.cmake)
  return()
elseif(NOT TARGET sinew-command OR NOT SINEW_PLAYER_WASM)
  return()
endif()

set(object_libraries "")
foreach(library sinew-gltf sinew-review)
  get_target_property(objects ${library} SOURCES)
  list(TRANSFORM objects REPLACE "\\$<TARGET_OBJECTS:(.*)>" "\\1")
  list(APPEND object_libraries ${objects})
endforeach()
list(REMOVE_ITEM object_libraries sinew-base-objects) # The runtime has them.
set(wasm_sources "")
foreach(target IN LISTS object_libraries ITEMS sinew-command)
  get_target_property(sources ${target} SOURCES)
  list(APPEND wasm_sources ${sources})
endforeach()

set(wasm_build ${PROJECT_BINARY_DIR}/wasm)
file(CONFIGURE OUTPUT ${wasm_build}/sources.txt CONTENT "${wasm_sources}")

include(ProcessorCount)
ProcessorCount(processors)
set(without_host_flags ${CMAKE_COMMAND} -E env --unset=CFLAGS --unset=CXXFLAGS --unset=LDFLAGS --unset=MAKEFLAGS)
add_custom_target(sinew-command-wasm
  COMMAND ${without_host_flags} ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B ${wasm_build} -G ${CMAKE_GENERATOR}
    --log-level=WARNING -DCMAKE_TOOLCHAIN_FILE=${PROJECT_SOURCE_DIR}/cmake/toolchains/wasm32.cmake
    -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} -DCMAKE_C_COMPILER=${SINEW_WASM_COMPILER}
    -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER} -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
    -DCGLM_INCLUDE_DIR=${CGLM_INCLUDE_DIR} -DSINEW_RAPIDJSON_INCLUDE_DIR=${SINEW_RAPIDJSON_INCLUDE_DIR}
    -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_RUNTIME_OUTPUT_DIRECTORY_MINSIZEREL=${wasm_build}
    -DSINEW_COMMAND_SOURCES=${wasm_build}/sources.txt -DSINEW_BUILD_TESTS=OFF -DSINEW_INSTALL=OFF
    -DSINEW_WARNINGS_AS_ERRORS=${SINEW_WARNINGS_AS_ERRORS} -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  COMMAND ${without_host_flags}
    ${CMAKE_COMMAND} --build ${wasm_build} --config MinSizeRel --parallel ${processors} --target sinew-wasm-command
  DEPENDS ${web_source}
  COMMENT "Building the command as WebAssembly"
  USES_TERMINAL VERBATIM)

set(npm_folder ${PROJECT_SOURCE_DIR}/npm)
add_custom_command(OUTPUT ${npm_folder}/node_modules/.package-lock.json
  COMMAND npm ci --no-audit --no-fund --ignore-scripts
  DEPENDS ${npm_folder}/package-lock.json WORKING_DIRECTORY ${npm_folder} VERBATIM)
add_custom_target(sinew-web
  COMMAND node ${npm_folder}/build.js ${PROJECT_BINARY_DIR} ${PROJECT_VERSION}
  DEPENDS ${npm_folder}/node_modules/.package-lock.json
  COMMENT "Making sinew.html and the npm package"
  USES_TERMINAL VERBATIM)
add_dependencies(sinew-web sinew-command-wasm)
