/* What every part of sinew shares: statuses, errors, the allocator and the SIMD path.
 *
 * Each function's comment ends with its ownership, threads and errors, which add to these rules:
 * - Ownership: "borrows" keeps no argument past the call, and allocates nothing unless it says so. "The
 *   rig's" is a result that lives as long as that rig. An object keeps alive what it was made from, so
 *   destroy them in any order. A `_destroy` accepts NULL.
 * - Threads: "any" may run beside any call that takes the same objects as const. A call that allocates needs
 *   an allocator that allows that too.
 * - Errors: a sinew_status is named without its SINEW_ERROR_, and described in `error`, which may be NULL.
 *   The usual ones are not repeated: ARGUMENT for a NULL that is not allowed, and OUT_OF_MEMORY where a call
 * allocates. A failed call leaves `*out` NULL and nothing allocated. A function with no status takes a NULL
 * object as an empty one: it does nothing, or gives 0, NULL, "" or SINEW_NONE. Each `_find_` gives an index,
 * or SINEW_NONE.
 * - Structs: start from {0}, where zero means the default, and name the fields that you set.
 * - Names are opaque bytes that end in NUL. A U+0000 inside a file's name is held as the bytes C0 80.
 * - Rotations are quaternions in the order x, y, z, w. Angles are radians, and times are seconds. */
#ifndef SINEW_CORE_H
#define SINEW_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SINEW_VERSION "0.2.0"

#if defined(_WIN32) && defined(SINEW_BUILDING_SHARED)
#define SINEW_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SINEW_API __attribute__((visibility("default")))
#else
#define SINEW_API
#endif

#ifdef __cplusplus
#define SINEW_BEGIN_DECLS extern "C" {
#define SINEW_END_DECLS }
#else
#define SINEW_BEGIN_DECLS
#define SINEW_END_DECLS
#endif

SINEW_BEGIN_DECLS

/* The index of nothing: no parent, no such name. */
#define SINEW_NONE UINT32_MAX

typedef enum sinew_status {
    SINEW_OK = 0,
    SINEW_ERROR_ARGUMENT = 1, /* The call is wrong. */
    SINEW_ERROR_INVALID = 2,  /* The data breaks a rule: a damaged file, falling key times, a cycle. */
    SINEW_ERROR_LIMIT = 3,    /* The data is larger than a limit allows. */
    SINEW_ERROR_OUT_OF_MEMORY = 4,
    SINEW_ERROR_IO = 5,         /* A file could not be read or written. */
    SINEW_ERROR_UNSUPPORTED = 6 /* Another format, a newer version, or a feature that this build lacks. */
} sinew_status;

/* The caller's storage for a failure. Both strings end in NUL. */
typedef struct sinew_error {
    sinew_status status;
    char message[512]; /* "key 7 at 0.2 s is before key 6 at 0.25 s" */
    char pointer[256]; /* A JSON pointer into the file, "/animations/2/samplers/0/input", or "". */
} sinew_error;

/* The host's memory. `allocate` returns memory aligned as malloc's is, or NULL. */
typedef struct sinew_allocator {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
} sinew_allocator;

/* Where text or bytes go, piece by piece. `write` takes all of them, or returns false to fail the call. */
typedef struct sinew_writer {
    bool (*write)(void *user, const char *bytes, size_t size);
    void *user;
} sinew_writer;

/* How much a loader takes from a file. Past one, it gives SINEW_ERROR_LIMIT and names the field. 0 is the
 * default, which docs/loading.md gives. */
typedef struct sinew_limits {
    uint64_t file_bytes;    /* Of any one file that is read. */
    uint64_t decoded_bytes; /* The input and all that is made from it. */
    uint64_t depth;         /* Of JSON's arrays and objects, one inside another. */
    uint64_t nodes;         /* Of a model. */
    uint64_t keys;          /* In all the tracks of a model. */
    uint64_t graph_nodes;   /* Of one blend graph. */
} sinew_limits;

typedef enum sinew_simd {
    SINEW_SIMD_AUTO = 0, /* The fastest that the processor runs. */
    SINEW_SIMD_SCALAR = 1,
    SINEW_SIMD_SSE2 = 2,
    SINEW_SIMD_AVX2 = 3, /* With FMA. */
    SINEW_SIMD_NEON = 4,
    SINEW_SIMD_WASM = 5,
    SINEW_SIMD_AVX512 = 6 /* Ice Lake, Zen 4 and later. It gives the same bits as AVX2. */
} sinew_simd;

/* The version of the library that is running; SINEW_VERSION is that of the headers.
 * Ownership: static. Threads: any. Errors: none. */
SINEW_API const char *sinew_version(void);

/* The path that `wanted` stands for here.
 * Ownership: borrows. Threads: any. Errors: UNSUPPORTED if the build or the processor lacks it. */
SINEW_API sinew_status sinew_simd_resolve(sinew_simd wanted, sinew_simd *out, sinew_error *error);

/* "auto", "scalar", "sse2", "avx2", "neon", "wasm" or "avx512".
 * Ownership: static. Threads: any. Errors: NULL past the last. */
SINEW_API const char *sinew_simd_name(sinew_simd simd);

SINEW_END_DECLS

#endif
