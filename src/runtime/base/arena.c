#include "runtime/base/arena.h"

#include "runtime/base/error.h"

#include <stdlib.h>
#include <string.h>

#if defined(__SANITIZE_ADDRESS__)
#define EVERY_ALLOCATION_ALONE 1
#elif defined(__has_feature)
#define EVERY_ALLOCATION_ALONE __has_feature(address_sanitizer)
#else
#define EVERY_ALLOCATION_ALONE 0
#endif

enum {
    ALIGNMENT = 16,
    SMALLEST_CHUNK = 1024,
    TEMPORARY_CHUNK = 8192,
    LARGEST_CHUNK = 64 * 1024
};

struct snw_arena_chunk {
    struct snw_arena_chunk *next;
};

static void *heap_allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void heap_release(void *user, void *memory) {
    (void)user;
    free(memory);
}

sinew_allocator snw_allocator_or_heap(const sinew_allocator *allocator) {
    return allocator ? *allocator : (sinew_allocator){heap_allocate, heap_release, NULL};
}

snw_arena snw_arena_make(const sinew_allocator *allocator) {
    return (snw_arena){.allocator = snw_allocator_or_heap(allocator)};
}

snw_arena snw_arena_make_temporary(const sinew_allocator *allocator) {
    return (snw_arena){.allocator = snw_allocator_or_heap(allocator), .chunk_size = TEMPORARY_CHUNK};
}

void snw_arena_free(snw_arena *arena) {
    const sinew_allocator allocator = arena->allocator;
    struct snw_arena_chunk *chunk = arena->chunks;
    *arena = (snw_arena){.allocator = allocator, .limit = arena->limit};
    while (chunk) {
        struct snw_arena_chunk *next = chunk->next;
        allocator.release(allocator.user, chunk);
        chunk = next;
    }
}

void snw_arena_adopt(snw_arena *arena, snw_arena *other) {
    while (other->chunks) {
        struct snw_arena_chunk *chunk = other->chunks;
        other->chunks = chunk->next;
        chunk->next = arena->chunks;
        arena->chunks = chunk;
    }
    arena->held += other->held;
    snw_arena_free(other);
}

uint64_t snw_arena_bytes(const snw_arena *arena) {
    uint64_t bytes = arena->held;
    for (const struct snw_arena_chunk *chunk = arena->chunks; chunk; chunk = chunk->next) {
        bytes += ALIGNMENT;
    }
    return bytes;
}

static void *fail(snw_arena *arena, sinew_status status) {
    arena->status = status;
    return NULL;
}

static unsigned char *add_chunk(snw_arena *arena, size_t size) {
    if (arena->limit && arena->held + size > arena->limit) {
        return fail(arena, SINEW_ERROR_LIMIT);
    }
    /* Space for the pointer and its padding, also on a heap that aligns to a pointer's size only. */
    struct snw_arena_chunk *chunk = arena->allocator.allocate(arena->allocator.user, ALIGNMENT + size);
    if (!chunk) {
        return fail(arena, SINEW_ERROR_OUT_OF_MEMORY);
    }
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    arena->held += size;
    return snw_align(chunk + 1, ALIGNMENT);
}

void *snw_arena_alone(snw_arena *arena, size_t size) {
    return arena->status == SINEW_OK ? add_chunk(arena, size) : NULL;
}

void *snw_arena_uninitialised(snw_arena *arena, size_t count, size_t item_size) {
    if (arena->status != SINEW_OK) {
        return NULL;
    }
    const bool is_small = (count | item_size) < 1U << 15; /* This saves nearly every division. */
    if (!is_small && item_size && count > SIZE_MAX / 2 / item_size) {
        return fail(arena, arena->limit ? SINEW_ERROR_LIMIT : SINEW_ERROR_OUT_OF_MEMORY);
    }
    if (EVERY_ALLOCATION_ALONE) { /* So that AddressSanitizer sees an overrun. */
        return add_chunk(arena, count * item_size);
    }
    const size_t size = count && item_size ? snw_round_up(count * item_size, ALIGNMENT) : ALIGNMENT;
    if (size > arena->left) {
        const size_t chunk_size = arena->chunk_size > SMALLEST_CHUNK ? arena->chunk_size : SMALLEST_CHUNK;
        if (size > chunk_size / 2) {
            return add_chunk(arena, size);
        }
        arena->next = add_chunk(arena, chunk_size);
        if (!arena->next) {
            return NULL;
        }
        arena->left = chunk_size;
        /* Chunks grow slowly, so that a small object stays small. */
        arena->chunk_size = chunk_size < LARGEST_CHUNK ? chunk_size + chunk_size / 8 : chunk_size;
    }
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

void *snw_arena_zeroed(snw_arena *arena, size_t count, size_t item_size) {
    void *memory = snw_arena_uninitialised(arena, count, item_size);
    return memory ? memset(memory, 0, count * item_size) : NULL;
}

void *snw_arena_copy(snw_arena *arena, const void *items, size_t count, size_t item_size) {
    void *memory = snw_arena_uninitialised(arena, count, item_size);
    return memory && count ? memcpy(memory, items, count * item_size) : memory;
}

float *snw_arena_floats(snw_arena *arena, size_t count) {
    const size_t slack = (SNW_CACHE_LINE - ALIGNMENT) / sizeof(float);
    float *memory = SNW_NEW(arena, float, count > SIZE_MAX - slack ? SIZE_MAX : count + slack);
    return memory ? snw_align(memory, SNW_CACHE_LINE) : NULL;
}

const char *snw_arena_string(snw_arena *arena, const char *text) {
    if (!text || !*text) {
        return arena->status == SINEW_OK ? "" : NULL;
    }
    return snw_arena_copy(arena, text, strlen(text) + 1, 1);
}

void *snw_arena_grow(snw_arena *arena, void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) {
        return items;
    }
    const size_t larger = count ? 2 * count : item_size == 1 ? 256 : 8;
    void *moved = snw_arena_zeroed(arena, larger, item_size);
    if (!moved) {
        return NULL;
    }
    *capacity = larger;
    return count ? memcpy(moved, items, count * item_size) : moved;
}

sinew_status snw_arena_status(const snw_arena *arena, sinew_error *error) {
    if (arena->status == SINEW_ERROR_LIMIT) {
        return SNW_FAIL(error, SINEW_ERROR_LIMIT,
                        "the data needs more than the limit of %llu bytes (decoded_bytes)",
                        (unsigned long long)arena->limit);
    }
    return arena->status == SINEW_OK ? SINEW_OK : SNW_OUT_OF_MEMORY(error);
}

void *snw_arena_object(const sinew_allocator *allocator, size_t size) {
    snw_arena arena = snw_arena_make(allocator);
    snw_arena *object = snw_arena_zeroed(&arena, 1, size);
    if (object) {
        *object = arena;
    }
    return object;
}

void *snw_arena_finish(void *object, sinew_status status) {
    if (status != SINEW_OK) {
        snw_arena_free(object);
        return NULL;
    }
    return object;
}
