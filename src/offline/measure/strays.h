/* Which parts of the first body can be the farthest from their partners in a pair of clips. What holds at
 * rest is found once, so that a pair of clips costs only the parts that they move. */
#ifndef SNW_MEASURE_STRAYS_H
#define SNW_MEASURE_STRAYS_H

#include "offline/measure/climb.h"
#include "offline/measure/reading.h"

typedef struct snw_strays {
    const snw_body *bodies;
    const uint32_t *partners;
    uint32_t *first_paired, *next_paired; /* For each part of the second body, those whose partner it is. */
    bool *same_at_rest, *same;            /* Its partner stands, or moves, exactly as it does. */
    snw_peak *at_rest[SNW_MEASURES];      /* The gaps of the others at their places, the worst first. */
    uint32_t at_rest_count;
    uint32_t *carried; /* Those whose weights differ at rest, and count at the scale of a joint. */
    uint32_t carried_count;
    uint64_t *parts; /* What was found, in the body's order. */
    size_t count;
} snw_strays;

/* The bodies are at rest. False if the arena failed. */
bool snw_strays_init(snw_strays *strays, const snw_body bodies[2], const uint32_t *partners,
                     snw_arena *arena);

/* For the clips that the bodies play. */
void snw_strays_find(snw_strays *strays);

/* Whether the part has its partner's rest values and tracks, whatever their parents do. */
bool snw_same_locally(const snw_body bodies[2], uint32_t index, uint32_t partner);

/* The highest first, and of equals the earliest. */
void snw_sort_peaks(snw_peak *peaks, size_t count);

#endif
