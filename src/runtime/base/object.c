#include "runtime/base/object.h"

#include "runtime/base/atomic.h"

#include <string.h>

typedef struct kept {
    const void *object;
    const struct kept *next;
} kept;

/* Lies just before the object. */
typedef struct header {
    _Alignas(16) snw_atomic references;
    const void *source;
    const kept *others;
} header;

static header *header_of(const void *object) {
    return (header *)object - 1;
}

static void *create(const sinew_allocator *allocator, size_t size, bool alone) {
    snw_arena arena = snw_arena_make(allocator);
    size += sizeof(header);
    header *made = alone ? snw_arena_alone(&arena, size) : snw_arena_uninitialised(&arena, 1, size);
    if (!made) {
        return NULL;
    }
    memset(made, 0, size);
    made->references.value = 1;
    *(snw_arena *)(made + 1) = arena;
    return made + 1;
}

void *snw_object_create(const sinew_allocator *allocator, size_t size) {
    return create(allocator, size, false);
}

static void *create_from(const void *source, size_t size, bool alone) {
    void *object = create(&((const snw_arena *)source)->allocator, size, alone);
    if (object) {
        snw_object_set_source(object, source);
    }
    return object;
}

void *snw_object_create_from(const void *source, size_t size) {
    return create_from(source, size, false);
}

void *snw_object_create_alone(const void *source, size_t size) {
    return create_from(source, size, true);
}

void snw_object_set_source(void *object, const void *source) {
    snw_object_retain(source);
    header_of(object)->source = source;
}

bool snw_object_keep(void *object, const void *other) {
    kept *entry = other ? SNW_NEW((snw_arena *)object, kept, 1) : NULL;
    if (entry) {
        snw_object_retain(other);
        *entry = (kept){other, header_of(object)->others};
        header_of(object)->others = entry;
    }
    return entry || !other;
}

void snw_object_retain(const void *object) {
    snw_atomic_add(&header_of(object)->references, 1);
}

/* The recursion is as deep as the kinds of object are many.
 * NOLINTNEXTLINE(misc-no-recursion) */
void snw_object_release(const void *object) {
    if (!object || snw_atomic_add(&header_of(object)->references, -1) > 0) {
        return;
    }
    for (const kept *entry = header_of(object)->others; entry; entry = entry->next) {
        snw_object_release(entry->object);
    }
    const void *source = header_of(object)->source;
    snw_arena_free((snw_arena *)object);
    snw_object_release(source);
}

void *snw_object_finish(void *object, sinew_status status) {
    if (status != SINEW_OK) {
        snw_object_release(object);
        return NULL;
    }
    return object;
}
