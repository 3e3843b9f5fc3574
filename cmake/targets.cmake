# What all of our targets have in common.

# Asks the compiler, as CMAKE_SYSTEM_PROCESSOR does not follow flags such as -m32.
include(CheckCSourceCompiles)
function(sinew_check_target out condition)
  check_c_source_compiles("#if !(${condition})\n#error\n#endif\nint main(void) { return 0; }" ${out})
endfunction()
sinew_check_target(SINEW_X86_64 "defined(__x86_64__) || defined(_M_X64)")
sinew_check_target(SINEW_AARCH64 "defined(__aarch64__) || defined(_M_ARM64)")
sinew_check_target(SINEW_WASM_SIMD "defined(__wasm_simd128__)")

# WebAssembly has no shared libraries.
get_property(SINEW_HAS_SHARED GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)

# The C and C++ sources directly inside the given folders, which are relative to the project's root. A folder may be a
# pattern, such as src/runtime/*.
function(sinew_sources out)
  set(patterns "")
  foreach(folder IN LISTS ARGN)
    list(APPEND patterns ${PROJECT_SOURCE_DIR}/${folder}/*.c ${PROJECT_SOURCE_DIR}/${folder}/*.cc)
  endforeach()
  file(GLOB found CONFIGURE_DEPENDS ${patterns})
  set(${out} ${found} PARENT_SCOPE)
endfunction()

function(sinew_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 17 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
    CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  if(SINEW_WASM_SIMD)
    # The vectorisers make the loads that clang 14 misplaces: see lanes_splat in src/runtime/math/lanes/wasm.h.
    target_compile_options(${target} PRIVATE -fno-vectorize -fno-slp-vectorize)
  endif()
  if(MINGW)
    # MinGW's own printf follows C, as that of msvcrt.dll does not.
    target_compile_definitions(${target} PRIVATE __USE_MINGW_ANSI_STDIO=1)
  endif()
  if(NOT MSVC)
    # Every fused multiply-add is written out, so that results do not depend on the optimiser.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wvla
      $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
      $<$<BOOL:${SINEW_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
  if(MINGW)
    # MinGW's isnan and isfinite draw this warning for every double.
    target_compile_options(${target} PRIVATE -Wno-float-conversion)
  endif()
endfunction()

# An object library that serves both the static and the shared form of a library.
function(sinew_objects target)
  add_library(${target} OBJECT ${ARGN})
  sinew_configure(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ${SINEW_HAS_SHARED})
  if(UNIX AND NOT APPLE)
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  endif()
  if(SINEW_FUZZ)
    # Tracing comparisons takes a quarter of the time, and the mutators and word lists do its job.
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
  endif()
endfunction()

function(sinew_add_form target type)
  list(TRANSFORM ARGN REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
  add_library(${target} ${type} ${objects})
  add_library(sinew::${target} ALIAS ${target})
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
endfunction()

# Makes NAME (static) and NAME-shared from object libraries. Both files are called libNAME.
# An object library after STATIC or SHARED goes into that form alone.
function(sinew_library name)
  cmake_parse_arguments(PARSE_ARGV 1 objects "" "STATIC;SHARED" "")
  sinew_add_form(${name} STATIC ${objects_UNPARSED_ARGUMENTS} ${objects_STATIC})
  if(NOT SINEW_HAS_SHARED)
    return()
  endif()
  sinew_add_form(${name}-shared SHARED ${objects_UNPARSED_ARGUMENTS} ${objects_SHARED})
  # The ABI may change with each minor version.
  set_target_properties(${name}-shared PROPERTIES
    OUTPUT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  if(UNIX AND NOT APPLE)
    target_link_options(${name}-shared PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
  elseif(MSVC)
    # The import library would otherwise overwrite the static one.
    set_target_properties(${name}-shared PROPERTIES ARCHIVE_OUTPUT_NAME ${name}-shared)
  endif()
endfunction()
