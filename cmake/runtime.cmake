# The runtime library: C alone, on libc and libm.

# Helpers with no public symbol. sinew-gltf links its own copy, as the shared runtime hides them.
sinew_sources(base_sources src/base)
list(FILTER base_sources EXCLUDE REGEX "/core\\.c$")
sinew_objects(sinew-base-objects ${base_sources})

sinew_sources(runtime_sources src/curve src/pose src/clip src/deform src/graph src/player src/bind src/asset)
set(kernel_sources ${runtime_sources})
list(FILTER kernel_sources INCLUDE REGEX "_kernel\\.c$")
list(FILTER runtime_sources EXCLUDE REGEX "_kernel\\.c$")
sinew_objects(sinew-runtime-objects src/base/core.c ${runtime_sources})

# cglm is header-only. Its folder alone is linked in, so that a cross build sees none of the host's other headers.
find_path(CGLM_INCLUDE_DIR cglm/cglm.h NO_CMAKE_FIND_ROOT_PATH PATHS /usr/include /usr/local/include)
if(NOT CGLM_INCLUDE_DIR)
  message(FATAL_ERROR "sinew needs the cglm headers (Debian: libcglm-dev), or CGLM_INCLUDE_DIR")
endif()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/private)
file(CREATE_LINK ${CGLM_INCLUDE_DIR}/cglm ${PROJECT_BINARY_DIR}/private/cglm RESULT linked SYMBOLIC)
target_include_directories(sinew-runtime-objects SYSTEM PRIVATE
  $<IF:$<STREQUAL:${linked},0>,${PROJECT_BINARY_DIR}/private,${CGLM_INCLUDE_DIR}>)

set(runtime_objects sinew-base-objects sinew-runtime-objects)

# Each *_kernel.c is compiled once per SIMD path; src/base/dispatch.h picks one at run time.
function(sinew_add_path path)
  string(TOUPPER ${path} upper)
  sinew_objects(sinew-${path}-objects ${kernel_sources})
  target_compile_definitions(sinew-${path}-objects PRIVATE SNW_LANES_${upper})
  target_compile_options(sinew-${path}-objects PRIVATE ${ARGN})
  set(runtime_objects ${runtime_objects} sinew-${path}-objects PARENT_SCOPE)
endfunction()

# Asks the compiler, as CMAKE_SYSTEM_PROCESSOR does not follow flags such as -m32.
include(CheckCSourceCompiles)
function(sinew_check_target out condition)
  check_c_source_compiles("#if !(${condition})\n#error\n#endif\nint main(void) { return 0; }" ${out})
endfunction()
sinew_check_target(SINEW_X86_64 "defined(__x86_64__) || defined(_M_X64)")
sinew_check_target(SINEW_AARCH64 "defined(__aarch64__) || defined(_M_ARM64)")
sinew_check_target(SINEW_WASM_SIMD "defined(__wasm_simd128__)")

sinew_add_path(scalar)
if(SINEW_X86_64)
  sinew_add_path(sse2)
  sinew_add_path(avx2 "$<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2;-mfma>")
elseif(SINEW_AARCH64)
  sinew_add_path(neon)
elseif(SINEW_WASM_SIMD)
  sinew_add_path(wasm)
endif()

sinew_library(sinew ${runtime_objects})
if(NOT MSVC)
  target_link_libraries(sinew PUBLIC m)
  if(SINEW_HAS_SHARED)
    target_link_libraries(sinew-shared PRIVATE m)
  endif()
endif()
