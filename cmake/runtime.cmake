# The runtime library: C alone, on libc and libm.

# Helpers with no public symbol. sinew-gltf links its own copy, as the shared runtime hides them.
sinew_sources(base_sources src/runtime/base)
foreach(name decompose quaternion track trig)
  list(APPEND base_sources ${PROJECT_SOURCE_DIR}/src/runtime/math/${name}.c)
endforeach()
list(FILTER base_sources EXCLUDE REGEX "/core\\.c$")
sinew_objects(sinew-base-objects ${base_sources})

sinew_sources(runtime_sources src/runtime/* src/runtime/*/* src/offline/curve src/offline/builder)
list(REMOVE_ITEM runtime_sources ${base_sources})
set(kernel_sources ${runtime_sources})
list(FILTER kernel_sources INCLUDE REGEX "_kernel\\.c$")
list(FILTER runtime_sources EXCLUDE REGEX "_kernel\\.c$")

# cglm is header-only. Its folder alone is linked in, so that a cross build sees none of the host's other headers.
find_path(CGLM_INCLUDE_DIR cglm/cglm.h NO_CMAKE_FIND_ROOT_PATH PATHS /usr/include /usr/local/include)
if(NOT CGLM_INCLUDE_DIR)
  message(FATAL_ERROR "sinew needs the cglm headers (Debian: libcglm-dev), or CGLM_INCLUDE_DIR")
endif()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/private)
file(CREATE_LINK ${CGLM_INCLUDE_DIR}/cglm ${PROJECT_BINARY_DIR}/private/cglm RESULT linked SYMBOLIC)
set(cglm_folder $<IF:$<STREQUAL:${linked},0>,${PROJECT_BINARY_DIR}/private,${CGLM_INCLUDE_DIR}>)
target_include_directories(sinew-base-objects SYSTEM PRIVATE ${cglm_folder})

set(runtime_objects sinew-base-objects)

# Each *_kernel.c is compiled once per SIMD path; src/runtime/base/dispatch.h picks one at run time.
# Only these have a form with sixteen lanes.
set(wide_kernels "exact/runs|compressed/decode|pose/hierarchy_crowd|pose/hierarchy_single|deform/deform")
function(sinew_add_path path)
  string(TOUPPER ${path} definitions)
  string(REPLACE _ ";SNW_LANES_" definitions ${definitions})
  if(path MATCHES avx512)
    list(FILTER kernel_sources INCLUDE REGEX "/(${wide_kernels})_kernel\\.c$")
  endif()
  sinew_objects(sinew-${path}-objects ${kernel_sources})
  target_compile_definitions(sinew-${path}-objects PRIVATE SNW_LANES_${definitions} ${runtime_definitions})
  target_compile_options(sinew-${path}-objects PRIVATE ${ARGN})
  # With every step forced inline, an instrumented or a scalar kernel takes ten times as long to compile. Beside a
  # SIMD path, the scalar one serves only for checking.
  if(SINEW_SANITIZE OR SINEW_COVERAGE OR (path STREQUAL scalar AND (SINEW_X86_64 OR SINEW_AARCH64 OR SINEW_WASM_SIMD)))
    target_compile_definitions(sinew-${path}-objects PRIVATE always_inline=unused)
  endif()
  set(runtime_objects ${runtime_objects} sinew-${path}-objects PARENT_SCOPE)
endfunction()

# On Windows GCC aligns the stack to 16 bytes only, yet spills 32-byte vectors with aligned moves (GCC bug 54412).
# Binutils 2.38 and later can make each of those moves unaligned; without that, AVX2 is not safe.
set(avx2_options "$<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2;-mfma>")
set(alignment_options "")
set(runtime_definitions "")
if(SINEW_X86_64 AND (WIN32 OR CYGWIN) AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  include(CheckCCompilerFlag)
  check_c_compiler_flag(-Wa,-muse-unaligned-vector-move SINEW_UNALIGNED_MOVES)
  if(SINEW_UNALIGNED_MOVES)
    set(alignment_options -Wa,-muse-unaligned-vector-move)
  else()
    message(NOTICE "The AVX paths are left out: with GCC on Windows, they need binutils 2.38 or later.")
    set(avx2_options "")
    set(runtime_definitions SNW_WITHOUT_AVX2)
  endif()
endif()

sinew_add_path(scalar)
if(SINEW_X86_64)
  sinew_add_path(sse2)
  if(avx2_options)
    set(avx512_options "$<IF:$<BOOL:${MSVC}>,/arch:AVX512,-mavx512f;-mavx512dq;-mavx512bw;-mavx512vl;-mfma>")
    foreach(fusing "" _unfused)
      sinew_add_path(avx2${fusing} "${avx2_options}" ${alignment_options})
      sinew_add_path(avx512${fusing} "${avx512_options}" ${alignment_options})
    endforeach()
  endif()
elseif(SINEW_AARCH64)
  sinew_add_path(neon)
  sinew_add_path(neon_unfused)
elseif(SINEW_WASM_SIMD)
  sinew_add_path(wasm)
endif()

# The files that define the public symbols.
function(sinew_add_api target)
  sinew_objects(${target} ${runtime_sources})
  target_compile_definitions(${target} PRIVATE ${runtime_definitions} ${ARGN})
  target_include_directories(${target} SYSTEM PRIVATE ${cglm_folder})
endfunction()

sinew_add_api(sinew-runtime-objects)
if(WIN32)
  # An object marks its own exports, and whatever linked a static library of such objects would export them too.
  sinew_add_api(sinew-dll-objects SINEW_BUILDING_SHARED)
  sinew_library(sinew ${runtime_objects} STATIC sinew-runtime-objects SHARED sinew-dll-objects)
else()
  sinew_library(sinew ${runtime_objects} sinew-runtime-objects)
endif()
if(NOT MSVC)
  target_link_libraries(sinew PUBLIC m)
  if(SINEW_HAS_SHARED)
    target_link_libraries(sinew-shared PRIVATE m)
  endif()
endif()
