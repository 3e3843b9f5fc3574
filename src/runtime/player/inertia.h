/* Inertial transitions. The player changes at once, and the pose gets an offset that dies away.
 *
 * Advancing evaluates no pose, so a transition keeps the player's state from just before it and from just
 * after. The first evaluation measures the offset and its velocity from those two, and later ones reuse that.
 * So the result is the same whenever the host evaluates, and a snapshot holds no pose. */
#ifndef SNW_PLAYER_INERTIA_H
#define SNW_PLAYER_INERTIA_H

#include "runtime/player/player.h"

enum {
    SNW_MOST_INERTIAS = 4 /* At once. Any more transitions are fades. */
};

/* Plain data, like the state. */
typedef struct snw_inertia_time {
    double age;
    float seconds;
    uint32_t node; /* That switched; SINEW_NONE for the host's fades. */
} snw_inertia_time;

typedef struct snw_inertia_record {
    snw_inertia_time time;
    unsigned char *before, *after; /* States. */
    bool is_measured;
    float *offset, *velocity; /* Laid out as a pose's values. A rotation is its axis times the tangent of a
                                 quarter of its angle. */
} snw_inertia_record;

typedef struct snw_inertia {
    snw_inertia_record
        records[SNW_MOST_INERTIAS]; /* The player's `inertia_count` are under way, the oldest first. */
    unsigned char *memory;          /* Of the instance that measuring uses. */
} snw_inertia;

/* False if memory ran out. */
bool snw_inertia_reserve(sinew_player *player);

/* Call the first before the change, and the second after it. The first gives false if there is no room. */
bool snw_inertia_begin(sinew_player *player, uint32_t node, double seconds);
void snw_inertia_commit(sinew_player *player);

void snw_inertia_advance(sinew_player *player, double seconds);

/* Measures the offsets that are new. It uses the emitter's stacks. */
void snw_inertia_measure(const sinew_player *player, snw_emitter *emitter);

/* Adds the offsets to the operation's output. */
snw_operation_run snw_inertia_apply;

#endif
