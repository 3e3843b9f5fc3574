/* Streams of whole numbers at seven bits to a byte (LEB128), for small numbers that are read in order. */
#ifndef SNW_BASE_VARINT_H
#define SNW_BASE_VARINT_H

#include "runtime/base/arena.h"

typedef struct snw_varints {
    snw_arena *arena; /* If it fails, later numbers are dropped. */
    unsigned char *bytes;
    size_t size, capacity;
} snw_varints;

static inline void snw_varint_write(snw_varints *stream, uint64_t value) {
    do {
        if (stream->size == stream->capacity) {
            size_t capacity = stream->capacity;
            unsigned char *grown = snw_arena_grow(stream->arena, stream->bytes, stream->size, &capacity, 1);
            if (!grown) {
                return;
            }
            stream->bytes = grown;
            stream->capacity = capacity;
        }
        stream->bytes[stream->size++] = (unsigned char)(value < 128 ? value : value | 128);
        value >>= 7;
    } while (value);
}

/* Only for streams that this process wrote: nothing is checked. */
static inline uint64_t snw_varint_read(const unsigned char **next) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        const unsigned byte = *(*next)++;
        value |= (uint64_t)(byte & 127) << shift;
        if (byte < 128) {
            return value;
        }
    }
}

#endif
