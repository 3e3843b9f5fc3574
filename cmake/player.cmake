# The runtime of the report's player, which a second build of this project makes as WebAssembly.
# Sets SINEW_PLAYER_WASM to the module that the target sinew-player-wasm builds, or else SINEW_PLAYER_MISSING to why
# there is none.

if(SINEW_IS_PLAYER_BUILD)
  add_executable(sinew-stage web/player/stage.c)
  sinew_configure(sinew-stage)
  # The scalar kernels would take most of the build's time, and never run.
  set(player_objects sinew-base-objects sinew-runtime-objects sinew-wasm-objects)
  set_property(TARGET ${player_objects} APPEND PROPERTY COMPILE_DEFINITIONS SNW_WITHOUT_SCALAR)
  target_link_libraries(sinew-stage PRIVATE ${player_objects})
  target_link_options(sinew-stage PRIVATE -mexec-model=reactor "LINKER:--strip-all,--export=malloc,--export=free")
  return()
elseif(SINEW_RUNTIME_ONLY)
  return()
endif()

# Never built: it puts the file in compile_commands.json, for clang-tidy and editors.
add_library(sinew-stage-checked OBJECT EXCLUDE_FROM_ALL web/player/stage.c)
sinew_configure(sinew-stage-checked)

set(player_by_default ${top_level})
if(SINEW_SANITIZE)
  set(player_by_default OFF)
endif()
option(SINEW_PLAYER "Build the player of the HTML report, if the WebAssembly tools are found" ${player_by_default})
if(NOT SINEW_PLAYER)
  set(SINEW_PLAYER_MISSING "This sinew was built with SINEW_PLAYER turned off.")
  return()
endif()

# Configuring the second build is the check, as it compiles and links a program with SIMD. The host's flags are
# kept from it. A failure is not remembered, so tools that are installed later are found.
set(player_build ${PROJECT_BINARY_DIR}/player)
set(player_log ${PROJECT_BINARY_DIR}/player.log)
find_program(SINEW_WASM_COMPILER clang DOC "The clang that builds the player")
set(player_failed TRUE)
if(SINEW_WASM_COMPILER)
  execute_process(
    COMMAND ${CMAKE_COMMAND} -E env --unset=CFLAGS --unset=LDFLAGS
      ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B ${player_build} -G ${CMAKE_GENERATOR}
      -DCMAKE_TOOLCHAIN_FILE=${PROJECT_SOURCE_DIR}/cmake/toolchains/wasm32.cmake
      -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} -DCMAKE_C_COMPILER=${SINEW_WASM_COMPILER}
      "-DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}" -DCGLM_INCLUDE_DIR=${CGLM_INCLUDE_DIR}
      -DCMAKE_BUILD_TYPE=MinSizeRel -DCMAKE_RUNTIME_OUTPUT_DIRECTORY_MINSIZEREL=${player_build}
      -DSINEW_IS_PLAYER_BUILD=ON -DSINEW_BUILD_TESTS=OFF -DSINEW_INSTALL=OFF
      -DSINEW_WARNINGS_AS_ERRORS=${SINEW_WARNINGS_AS_ERRORS}
    RESULT_VARIABLE player_failed OUTPUT_FILE ${player_log} ERROR_FILE ${player_log})
endif()
if(player_failed)
  file(REMOVE_RECURSE ${player_build})
  set(SINEW_PLAYER_MISSING
    "This sinew was built without the WebAssembly tools: clang, lld, wasi-libc and clang's wasm32 runtime.")
  message(STATUS "No player in the HTML report, as clang is missing or cannot link WebAssembly")
  return()
endif()

set(SINEW_PLAYER_WASM ${player_build}/sinew-stage.wasm)
file(GLOB_RECURSE player_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.h ${PROJECT_SOURCE_DIR}/src/*.h)
add_custom_command(OUTPUT ${SINEW_PLAYER_WASM}
  COMMAND ${CMAKE_COMMAND} -E env --unset=MAKEFLAGS # Or make warns that it cannot share its jobs.
    ${CMAKE_COMMAND} --build ${player_build} --config MinSizeRel --target sinew-stage
  COMMAND ${CMAKE_COMMAND} -E touch_nocreate ${SINEW_PLAYER_WASM}
  DEPENDS web/player/stage.c ${base_sources} ${runtime_sources} ${kernel_sources} ${player_headers}
    cmake/player.cmake cmake/runtime.cmake cmake/targets.cmake
  COMMENT "Building the player's runtime as WebAssembly"
  VERBATIM)
add_custom_target(sinew-player-wasm DEPENDS ${SINEW_PLAYER_WASM})
