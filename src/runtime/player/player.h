/* A player is an instance of a graph, and what its last advance left for the host to read. */
#ifndef SNW_PLAYER_PLAYER_H
#define SNW_PLAYER_PLAYER_H

#include "runtime/base/atomic.h"
#include "runtime/graph/clock.h"
#include "runtime/graph/node_kind.h"
#include "runtime/math/scalar.h"

/* Inertia measures velocities over this many seconds. */
#define SNW_INSTANT 0x1p-9

/* A stretch of an advance, in which the weights change evenly. Both are fractions of the advance. */
typedef struct snw_stretch {
    double start, end;
} snw_stretch;

/* The events that one leaf crossed in one stretch of an advance; or a machine's one event. They are numbered
 * through the loops, so a step of any length costs nothing until it is read. */
typedef struct snw_crossing {
    union {
        const snw_event_key *keys;
        const sinew_event *event;
    };
    uint64_t end, next;
    snw_stretch stretch;
    double progress; /* Of `next`. */
    uint32_t begin, key_count;
    uint32_t node, order;
    float from, travel, duration; /* In the leaf's seconds. In reverse `from` is negated, as the keys are. */
    float weights[2];             /* At the stretch's ends. */
    sinew_event_kind kind;
} snw_crossing;

typedef struct snw_events {
    snw_crossing *crossings; /* While they are read, the first `heap_size` are a heap by their next event. */
    uint32_t count, capacity, heap_size;
    bool is_allocated; /* They have outgrown the player's own room. */
    uint64_t read;     /* The events that have left the heap. */
} snw_events;

struct sinew_player {
    snw_arena arena;
    snw_instance instance;
    /* Setters only mark the weights as stale, and whoever needs them next works them out. That may be a call
     * on a const player, so it takes the lock; as does reading events. */
    snw_atomic is_stale, lock;
    uint32_t inertia_count;
    /* A cache: for this many seconds of forward play no machine will switch, so an advance need not test the
     * transitions. It is 0 while the weights are stale, and 0 is always safe. */
    double calm_seconds;
    snw_rigid root_step;
    const float *moved_transform; /* A character's, which that step has moved already; or NULL. */
    snw_events events;
    struct snw_inertia *inertia; /* NULL until it is needed. */
    void *block;                 /* The instance's memory, if it has moved to another graph. */
    unsigned char *spare;        /* For checking a snapshot. NULL until it is needed. */
};

static inline void snw_set_flags(uint8_t *flags, unsigned which, bool on) {
    *flags = (uint8_t)(on ? *flags | which : *flags & ~which);
}

/* player.c */

sinew_status snw_player_check(const sinew_player *player, uint32_t node, sinew_error *error);

/* The bytes of an instance, its slots and its room for events; and putting those in `block`, as for a new
 * player. */
size_t snw_player_block_size(const sinew_graph *graph);
void snw_player_fill_block(const sinew_graph *graph, void *block, snw_instance *instance, snw_events *events);

/* Frees all that the player holds for its present graph, and lets go of that graph. */
void snw_player_leave_graph(sinew_player *player);

void *snw_player_allocate(const sinew_player *player, size_t size);
void snw_player_free(const sinew_player *player, void *memory);

void snw_player_weigh_stale(const sinew_player *player);

/* Call this before reading anything that is derived from the weights. */
static inline void snw_player_weigh(const sinew_player *player) {
    if (snw_atomic_load(&player->is_stale)) {
        snw_player_weigh_stale(player);
    }
}

static inline void snw_player_invalidate(sinew_player *player) {
    player->is_stale.value = true;
    player->calm_seconds = 0;
}

static inline void snw_player_restructure(sinew_player *player) {
    snw_instance_restructure(&player->instance);
    snw_player_invalidate(player);
}

/* advance.c */

/* `seconds` is finite. */
void snw_player_advance(sinew_player *player, double seconds);

/* move_clocks.c */

/* For a whole advance in which no weight changes. It sets the root motion. */
void snw_move_clocks(sinew_player *player, double seconds);

/* Adds to the root motion. With `weights_changed`, the weights changed over these seconds. */
void snw_move_clocks_in_stretch(sinew_player *player, double seconds, snw_stretch stretch,
                                bool weights_changed);

/* Whether no clock will pass an event, a marker or an end in that time. */
bool snw_clocks_stay_quiet(const snw_instance *instance, double seconds);

/* events.c */

static inline void snw_events_clear(snw_events *events) {
    events->count = 0;
}

/* Notes the events that a clock's heaviest leaf crossed. With `weights_changed`, their weights are
 * interpolated over the stretch. */
void snw_note_crossing(sinew_player *player, uint32_t clock, const snw_clock_move *move, snw_stretch stretch,
                       bool weights_changed);

void snw_note_switch(sinew_player *player, const snw_switch *change, double progress);

/* presence.c */

/* Starts to take a node's presence from where it stands to 1 or to 0. `flags` has the direction. */
void snw_fade_start(snw_node_state *state, unsigned flags, const sinew_fade *fade, uint16_t number);

/* Moves the nodes' fades, and their kinds' own. True if one ends. */
bool snw_fades_advance(const snw_instance *instance, double seconds);

/* The seconds until a fade ends; or with `evenly`, for which the weights may be taken as linear. */
double snw_fades_last_for(const snw_instance *instance, bool evenly);

/* Starts the fading out of the one-shots that are near their end, and keeps it in time with their clocks.
 * Gives the seconds until one next needs that. */
double snw_one_shots_follow(sinew_player *player, double direction);

/* If the node is in a one-shot, lets it play on as it would without. */
void snw_one_shot_cancel(const snw_instance *instance, uint32_t node);

/* Sets a node's presence, and ends any fade of it. */
void snw_presence_set(snw_node_state *state, float presence);

bool snw_fade_is_valid(const snw_node_state *state);

/* slots.c */

/* Makes a source that belongs to one player, of `clip` or else `pose`. Free it with snw_slot_release. */
sinew_status snw_slot_create(const sinew_graph *graph, const snw_leaf_node *leaf, const sinew_clip *clip,
                             const sinew_pose *pose, const snw_motion_source **out, sinew_error *error);
void snw_slot_release(const snw_motion_source *source);

/* A slot's pose in the graph `from`, for the rig of `to`. The caller destroys `*out`, even on failure. */
sinew_status snw_slot_bind_pose(const sinew_graph *from, const sinew_pose *pose, const sinew_graph *to,
                                sinew_pose **out, sinew_error *error);

#endif
