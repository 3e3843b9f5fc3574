# The examples: each examples/NAME.c is built as examples/NAME in the build folder.
function(sinew_add_example name)
  add_executable(${name} examples/${name}.c)
  sinew_configure(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

sinew_add_example(easing_functions sinew)
if(NOT TARGET sinew-models)
  return()
endif()

find_package(Threads)
find_package(OpenGL QUIET)
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(SINEW_WINDOW QUIET IMPORTED_TARGET sdl2 stb)
endif()
find_file(SINEW_FONT DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts /Library/Fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF DOC "The examples' font, a TrueType file")
if(NOT SINEW_WINDOW_FOUND OR NOT TARGET OpenGL::GL OR NOT SINEW_FONT)
  message(NOTICE "The examples with a window are skipped: they need SDL2, OpenGL, stb and DejaVu Sans. "
    "On Debian or Ubuntu, run: scripts/need window")
  return()
endif()

sinew_sources(viewer_sources examples/viewer)
add_library(sinew-viewer STATIC ${viewer_sources})
sinew_configure(sinew-viewer)
target_include_directories(sinew-viewer PUBLIC ${PROJECT_SOURCE_DIR}/examples)
target_include_directories(sinew-viewer SYSTEM PUBLIC ${SINEW_CGLM_INCLUDE_DIR})
target_compile_definitions(sinew-viewer
  PUBLIC VIEWER_MODELS="${SINEW_MODELS_DIR}"
  PRIVATE VIEWER_FONT="${SINEW_FONT}" VIEWER_SHADER="${PROJECT_SOURCE_DIR}/shaders/sinew.glsl")
target_link_libraries(sinew-viewer PUBLIC sinew-gltf sinew PkgConfig::SINEW_WINDOW OpenGL::GL Threads::Threads)

sinew_sources(SINEW_WINDOW_EXAMPLES examples)
list(TRANSFORM SINEW_WINDOW_EXAMPLES REPLACE ".*/(.*)\\.c$" "\\1")
list(REMOVE_ITEM SINEW_WINDOW_EXAMPLES easing_functions)
foreach(name IN LISTS SINEW_WINDOW_EXAMPLES)
  sinew_add_example(${name} sinew-viewer)
  add_dependencies(${name} sinew-models)
endforeach()
