/* A file named *_kernel.c is compiled once per SIMD path, and SNW_KERNEL gives each copy of a function its
 * own name. The caller picks one by the path that its rig was made with, so there is no global to set. */
#ifndef SNW_BASE_DISPATCH_H
#define SNW_BASE_DISPATCH_H

#include "sinew/core.h"

/* The paths beside scalar, as in cmake/runtime.cmake. SNW_BASELINE is the one that needs no check at run
 * time. */
#if defined(__x86_64__) || defined(_M_X64)
#define SNW_BASELINE SINEW_SIMD_SSE2
#define SNW_BASELINE_KERNEL(name) name##_sse2
#ifndef SNW_WITHOUT_AVX2
#define SNW_HAS_AVX2 1
#endif
#elif defined(__aarch64__) || defined(_M_ARM64)
#define SNW_BASELINE SINEW_SIMD_NEON
#elif defined(__wasm_simd128__)
#define SNW_BASELINE SINEW_SIMD_WASM
#define SNW_BASELINE_KERNEL(name) name##_wasm
#else
#define SNW_BASELINE SINEW_SIMD_SCALAR
#endif

/* Added to a path that has fused multiply-add, this picks a copy of its kernels that does not use it. Those
 * give the same bits as the scalar path. */
#define SNW_UNFUSED 8U

static inline sinew_simd snw_without_fusing(sinew_simd simd) {
    const bool fuses = simd == SINEW_SIMD_AVX2 || simd == SINEW_SIMD_AVX512 || simd == SINEW_SIMD_NEON;
    return fuses ? (sinew_simd)(simd | SNW_UNFUSED) : simd;
}

/* The lanes of a wide kernel on a path. */
static inline size_t snw_wide_lanes(sinew_simd simd) {
    const unsigned path = simd & ~SNW_UNFUSED;
    return path == SINEW_SIMD_AVX512 ? 16 : path == SINEW_SIMD_AVX2 ? 8 : 4;
}

#define SNW_FUSED_OR_NOT(simd, name) (SNW_UNFUSED & (simd) ? name##_unfused : (name))

/* A kernel has at most eight lanes, so AVX-512 takes its AVX2 copy. A wide kernel, which cmake/runtime.cmake
 * lists, also has a copy with sixteen. */
#if defined(SNW_HAS_AVX2)
#define SNW_DECLARE_KERNEL(type, name) type name##_scalar, name##_sse2, name##_avx2, name##_avx2_unfused
#define SNW_DISPATCH(simd, name)                                       \
    ((simd) > SINEW_SIMD_SSE2    ? SNW_FUSED_OR_NOT(simd, name##_avx2) \
     : (simd) == SINEW_SIMD_SSE2 ? name##_sse2                         \
                                 : name##_scalar)
#define SNW_DECLARE_WIDE_KERNEL(type, name) \
    SNW_DECLARE_KERNEL(type, name), name##_avx512, name##_avx512_unfused
#define SNW_DISPATCH_WIDE(simd, name) \
    (snw_wide_lanes(simd) == 16 ? SNW_FUSED_OR_NOT(simd, name##_avx512) : SNW_DISPATCH(simd, name))
#elif defined(__aarch64__) || defined(_M_ARM64)
#define SNW_DECLARE_KERNEL(type, name) type name##_scalar, name##_neon, name##_neon_unfused
#define SNW_DISPATCH(simd, name) \
    ((simd) == SINEW_SIMD_SCALAR ? name##_scalar : SNW_FUSED_OR_NOT(simd, name##_neon))
#elif defined(SNW_WITHOUT_SCALAR) /* For the report's player, which never asks for that path. */
#define SNW_DECLARE_KERNEL(type, name) type SNW_BASELINE_KERNEL(name)
#define SNW_DISPATCH(simd, name) ((void)(simd), SNW_BASELINE_KERNEL(name))
#elif defined(SNW_BASELINE_KERNEL)
#define SNW_DECLARE_KERNEL(type, name) type name##_scalar, SNW_BASELINE_KERNEL(name)
#define SNW_DISPATCH(simd, name) ((simd) == SNW_BASELINE ? SNW_BASELINE_KERNEL(name) : name##_scalar)
#else
#define SNW_DECLARE_KERNEL(type, name) type name##_scalar
#define SNW_DISPATCH(simd, name) ((void)(simd), name##_scalar)
#endif

#ifndef SNW_DISPATCH_WIDE
#define SNW_DECLARE_WIDE_KERNEL SNW_DECLARE_KERNEL
#define SNW_DISPATCH_WIDE SNW_DISPATCH
#endif

/* For the steps of a kernel, whose constant arguments must fold away. */
#if defined(__GNUC__)
#define SNW_INLINE static inline __attribute__((always_inline))
#define SNW_NOT_INLINE static __attribute__((noinline))
#define SNW_SELDOM(condition) __builtin_expect(condition, 0)
#define SNW_UNROLL_NEVER _Pragma("GCC unroll 1")
#define SNW_UNROLL_TWICE _Pragma("GCC unroll 2")
#define SNW_UNROLL_FOUR _Pragma("GCC unroll 4")
#define SNW_UNROLL_FULLY _Pragma("GCC unroll 16")
#define SNW_WILL_WRITE(address) __builtin_prefetch(address, 1)
#else
#define SNW_WILL_WRITE(address) ((void)(address))
#define SNW_UNROLL_NEVER
#define SNW_UNROLL_TWICE
#define SNW_UNROLL_FOUR
#define SNW_UNROLL_FULLY
#define SNW_INLINE static __forceinline
#define SNW_NOT_INLINE static __declspec(noinline)
#define SNW_SELDOM(condition) (condition)
#endif

/* With more output than this, a call asks for the next characters' memory ahead. With less it is likely to be
 * in a cache, and asking costs a twentieth of the time. */
#define SNW_CACHED_BYTES ((size_t)8 << 20)

/* Data is laid out in rows of this many floats on every path; a narrower path takes a row in two steps. */
#define SNW_ROW 8

/* Characters go from keys to matrices this many at a time, while their poses are in the first-level cache. */
#define SNW_BATCH SNW_ROW

#endif
