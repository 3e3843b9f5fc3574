/* The version, and the choice of a SIMD path. */
#include "runtime/base/arena.h"
#include "runtime/base/dispatch.h"
#include "runtime/base/error.h"

#if defined(SNW_HAS_AVX2) && defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 34)
#include <sys/platform/x86.h>
#elif defined(SNW_HAS_AVX2) && defined(_MSC_VER)
#include <intrin.h>
#elif defined(SNW_HAS_AVX2)
#include <cpuid.h>
#endif

const char *sinew_version(void) {
    return SINEW_VERSION;
}

const char *sinew_simd_name(sinew_simd simd) {
    static const char names[][8] = {"auto", "scalar", "sse2", "avx2", "neon", "wasm", "avx512"};
    return (size_t)simd < SNW_COUNT_OF(names) ? names[simd] : NULL;
}

#ifdef CPU_FEATURE_ACTIVE
/* glibc has asked already. In a virtual machine CPUID traps, which takes a seventh of a small file's load. */
static bool has_avx2_and_fma(void) {
    return CPU_FEATURE_ACTIVE(AVX2) && CPU_FEATURE_ACTIVE(FMA);
}

/* Every processor with VBMI2 has VL, for which glibc's macro shifts into the sign bit. */
static bool has_avx512(void) {
    return CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512DQ) && CPU_FEATURE_ACTIVE(AVX512BW) &&
           CPU_FEATURE_ACTIVE(AVX512_VBMI2);
}
#elif defined(SNW_HAS_AVX2)
typedef struct cpuid_leaf {
    uint32_t eax, ebx, ecx, edx;
} cpuid_leaf;

static cpuid_leaf read_cpuid(int number) {
    cpuid_leaf leaf;
#ifdef _MSC_VER
    __cpuidex((int *)&leaf, number, 0);
#else
    __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
#endif
    return leaf;
}

static uint32_t registers_the_system_saves(void) {
#ifdef _MSC_VER
    return (uint32_t)_xgetbv(0);
#else
    uint32_t low = 0;
    uint32_t high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

/* Not __builtin_cpu_supports, which keeps its answer in a global. */
static bool has_avx2_and_fma(void) {
    const uint32_t fma_xsave_avx = 1U << 12 | 1U << 27 | 1U << 28;
    const uint32_t xmm_ymm = 6;
    const uint32_t avx2 = 1U << 5;
    return (read_cpuid(1).ecx & fma_xsave_avx) == fma_xsave_avx &&
           (registers_the_system_saves() & xmm_ymm) == xmm_ymm && (read_cpuid(7).ebx & avx2);
}

static bool has_avx512(void) {
    const uint32_t masks_and_zmm = 7U << 5;
    const uint32_t f_dq_bw_vl = 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31;
    const uint32_t vbmi2 = 1U << 6;
    const cpuid_leaf leaf = read_cpuid(7);
    return (registers_the_system_saves() & masks_and_zmm) == masks_and_zmm &&
           (leaf.ebx & f_dq_bw_vl) == f_dq_bw_vl && (leaf.ecx & vbmi2);
}
#endif

static sinew_simd fastest(void) {
#ifdef SNW_HAS_AVX2
    /* No kernel uses VBMI2. Asking for it leaves out the first processors with AVX-512, on which wide vectors
     * lower the clock for the whole program. */
    return !has_avx2_and_fma() ? SNW_BASELINE : has_avx512() ? SINEW_SIMD_AVX512 : SINEW_SIMD_AVX2;
#else
    return SNW_BASELINE;
#endif
}

sinew_status sinew_simd_resolve(sinew_simd wanted, sinew_simd *out, sinew_error *error) {
    const char *name = sinew_simd_name(wanted);
    if (!name || !out) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "no such SIMD path, or nowhere to put it");
    }
    const sinew_simd best = fastest();
    if (wanted != SINEW_SIMD_AUTO && wanted != SINEW_SIMD_SCALAR && wanted != SNW_BASELINE &&
        wanted != best && !(wanted == SINEW_SIMD_AVX2 && best == SINEW_SIMD_AVX512)) {
        return SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED, "the %s path does not run here; the fastest is %s",
                        name, sinew_simd_name(best));
    }
    *out = wanted == SINEW_SIMD_AUTO ? best : wanted;
    return SINEW_OK;
}
