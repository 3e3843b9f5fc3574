/* An arena hands out memory from the host's allocator and frees all of it at once. Every object owns one, so
 * a half-built object is destroyed like a whole one.
 *
 * Failure sticks: after one allocation fails, all later ones do. So a run of allocations needs only its last
 * result checked. */
#ifndef SNW_BASE_ARENA_H
#define SNW_BASE_ARENA_H

#include "sinew/core.h"

/* A cache line, which also suits every vector type. */
#define SNW_CACHE_LINE 64

typedef struct snw_arena {
    sinew_allocator allocator;
    struct snw_arena_chunk *chunks;
    unsigned char *next; /* The free part of the chunk that small allocations come from. */
    size_t left;
    size_t chunk_size; /* Of the next such chunk. */
    uint64_t held;     /* Bytes taken from the allocator. */
    uint64_t limit;    /* On `held`. 0: none. */
    sinew_status status;
} snw_arena;

/* The host's allocator, or the C heap for NULL. */
sinew_allocator snw_allocator_or_heap(const sinew_allocator *allocator);

/* An empty arena; it allocates nothing yet. `allocator` may be NULL. */
snw_arena snw_arena_make(const sinew_allocator *allocator);

/* The same with larger chunks, for working memory that is soon freed. */
snw_arena snw_arena_make_temporary(const sinew_allocator *allocator);

/* `arena` may live inside its own memory. */
void snw_arena_free(snw_arena *arena);

/* Moves the memory of `other`, which has the same allocator, into `arena`. */
void snw_arena_adopt(snw_arena *arena, snw_arena *other);

/* All that it has taken from the allocator. */
uint64_t snw_arena_bytes(const snw_arena *arena);

/* Memory for `count` items, aligned to 16 bytes. NULL only on failure, even for a count of 0. */
void *snw_arena_zeroed(snw_arena *arena, size_t count, size_t item_size);
void *snw_arena_uninitialised(snw_arena *arena, size_t count, size_t item_size);
void *snw_arena_copy(snw_arena *arena, const void *items, size_t count, size_t item_size);

/* Uninitialised bytes in a chunk of their own, with no spare room. */
void *snw_arena_alone(snw_arena *arena, size_t size);

/* Zeroed floats that start on a cache line. */
float *snw_arena_floats(snw_arena *arena, size_t count);

/* A copy of `text`; NULL is copied as "". */
const char *snw_arena_string(snw_arena *arena, const char *text);

/* Grows an array to hold one more item, and returns the array, which may have moved. */
void *snw_arena_grow(snw_arena *arena, void *items, size_t count, size_t *capacity, size_t item_size);

/* SINEW_OK, or why an allocation failed: SINEW_ERROR_LIMIT or SINEW_ERROR_OUT_OF_MEMORY. */
sinew_status snw_arena_status(const snw_arena *arena, sinew_error *error);

/* The same after an allocation that returned NULL; inline, so that static analysis sees it is never OK. */
static inline sinew_status snw_arena_failure(const snw_arena *arena, sinew_error *error) {
    return snw_arena_status(arena, error) == SINEW_ERROR_LIMIT ? SINEW_ERROR_LIMIT
                                                               : SINEW_ERROR_OUT_OF_MEMORY;
}

/* A zeroed object whose first member is the snw_arena that holds it. NULL if memory ran out. */
void *snw_arena_object(const sinew_allocator *allocator, size_t size);

/* That object if building it succeeded; otherwise frees it and gives NULL. */
void *snw_arena_finish(void *object, sinew_status status);

#define SNW_NEW(arena, type, count) ((type *)snw_arena_zeroed(arena, count, sizeof(type)))
#define SNW_COPY(arena, type, items, count) ((type *)snw_arena_copy(arena, items, count, sizeof(type)))

#define SNW_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* `alignment` is a power of two. */
static inline size_t snw_round_up(size_t size, size_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

static inline void *snw_align(void *memory, size_t alignment) {
    return (unsigned char *)memory + ((0 - (uintptr_t)memory) & (alignment - 1));
}

#endif
