/* A limb is some parts of the first body, searched together for the time at which they stray farthest. */
#ifndef SNW_MEASURE_LIMB_H
#define SNW_MEASURE_LIMB_H

#include "offline/measure/moments.h"
#include "offline/measure/reading.h"

/* The moving parts of one body that a limb depends on, parents first. */
typedef struct snw_needs {
    uint32_t *parts;
    bool *listed;
    uint32_t count;
} snw_needs;

typedef struct snw_limb {
    snw_body *bodies;
    const uint32_t *partners;
    snw_arena *arena;
    uint32_t *parts;
    uint32_t size;
    uint64_t cost; /* Of one reading, in nodes moved or read. */
    snw_needs needed[2];
    snw_moments moments;
    snw_reading worst; /* Of every reading so far, whatever the limb then held. */
    uint32_t worst_part;
    double worst_times[SNW_MEASURES];
} snw_limb;

/* An empty limb. False if the arena failed. */
bool snw_limb_init(snw_limb *limb, snw_body bodies[2], const uint32_t *partners, snw_arena *arena);

void snw_limb_add(snw_limb *limb, uint32_t index);
void snw_limb_clear(snw_limb *limb);

/* Its largest gaps at a time. */
snw_reading snw_limb_read(snw_limb *limb, double seconds);

/* Climbs to a peak between two times. */
void snw_limb_climb(snw_limb *limb, snw_measure m, double near, double far);

/* Finds its moments, and returns their number times its cost. A search between them comes next. */
uint64_t snw_limb_plan(snw_limb *limb);
void snw_limb_search(snw_limb *limb);

#endif
