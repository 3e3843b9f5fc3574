# A script that writes files as C arrays, for src/review/report/html.h. web.cmake writes its SETTINGS.
include(${SETTINGS})

set(arrays "")
set(entries "")
set(count 0)

macro(embed name path)
  file(READ "${path}" hex HEX)
  string(REPEAT "." 64 row)
  string(REGEX REPLACE "(${row})" "\\1\n" hex "${hex}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char file_${count}[] = {\n${bytes}0};\n")
  string(APPEND entries "    {\"${name}\", file_${count}, sizeof file_${count} - 1},\n")
  math(EXPR count "${count} + 1")
endmacro()

foreach(source IN LISTS sources)
  file(RELATIVE_PATH relative "${root}" "${source}")
  embed("${relative}" "${source}")
endforeach()
embed(sinew.glsl "${shader}")
if(wasm)
  embed(sinew.wasm "${wasm}")
endif()

string(REGEX REPLACE "([\\\"])" "\\\\\\1" missing "${missing}")
file(WRITE "${output}" "#include \"review/report/html.h\"\n\n${arrays}
const snw_web_file snw_web_files[] = {\n${entries}    {0}};
const char *const snw_web_player_missing = \"${missing}\";\n")
