/* Counts memory that is held elsewhere against the limit of an arena, which must have one. */
#ifndef SNW_GLTF_READ_CHARGE_H
#define SNW_GLTF_READ_CHARGE_H

#include "runtime/base/arena.h"

static inline uint64_t snw_room(const snw_arena *arena) {
    return arena->limit - arena->held;
}

/* False, and the arena fails, if it does not fit. */
static inline bool snw_charge(snw_arena *arena, uint64_t count, uint64_t item_size) {
    /* Most charges are small, and need no division. */
    const bool fits = (count | item_size) >> 32 ? !item_size || count <= snw_room(arena) / item_size
                                                : count * item_size <= snw_room(arena);
    if (arena->status == SINEW_OK && !fits) {
        arena->status = SINEW_ERROR_LIMIT;
    }
    if (arena->status != SINEW_OK) {
        return false;
    }
    arena->held += count * item_size;
    return true;
}

#endif
