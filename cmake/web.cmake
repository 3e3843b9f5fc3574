# Sets web_source to a generated C file that holds the report page's sources, the shader and the player.
# It comes after player.cmake.

# The folders are named, so that no build walks through node_modules.
set(web ${PROJECT_SOURCE_DIR}/web)
file(GLOB_RECURSE web_files CONFIGURE_DEPENDS
  ${web}/report/*.js ${web}/report/*.css ${web}/player/*.js ${web}/player/*.css)
list(APPEND web_files ${web}/main.js)

set(web_source ${PROJECT_BINARY_DIR}/web_files.c)
set(web_shader ${PROJECT_SOURCE_DIR}/shaders/sinew.glsl)
set(web_player "")
if(SINEW_PLAYER_WASM)
  set(SINEW_PLAYER_MISSING "")
  set(web_player sinew-player-wasm ${SINEW_PLAYER_WASM})
elseif(NOT SINEW_PLAYER_MISSING)
  set(SINEW_PLAYER_MISSING "This sinew was built without the player.")
endif()
set(web_settings ${PROJECT_BINARY_DIR}/web_settings.cmake)
file(CONFIGURE OUTPUT ${web_settings} @ONLY CONTENT [=[
set(output [[@web_source@]])
set(root [[@web@]])
set(sources [[@web_files@]])
set(shader [[@web_shader@]])
set(wasm [[@SINEW_PLAYER_WASM@]])
set(missing [[@SINEW_PLAYER_MISSING@]])
]=])
add_custom_command(OUTPUT ${web_source}
  COMMAND ${CMAKE_COMMAND} -DSETTINGS=${web_settings} -P ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  DEPENDS ${web_files} ${web_shader} ${web_player} ${web_settings} ${CMAKE_CURRENT_LIST_DIR}/embed.cmake
  COMMENT "Embedding the report page" VERBATIM)
