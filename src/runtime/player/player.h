/* A player is one allocation: this header, and then arrays whose sizes the graph fixes. They are kept small
 * so that a crowd's players stay in the cache. */
#ifndef SNW_PLAYER_PLAYER_H
#define SNW_PLAYER_PLAYER_H

#include "runtime/base/error.h"
#include "runtime/graph/weights.h"
#include "sinew/player.h"

typedef struct snw_clock {
    double phase; /* From 0 to the clock's length. Loops are counted apart, so it never loses digits. */
    double elapsed;
    uint64_t completions;
    uint32_t repeat;
    float fade_out_seconds; /* Of a one-shot. */
} snw_clock;

typedef enum snw_flag {
    /* Of a node. */
    SNW_PLAYING = 1 << 0, /* Nothing on some way to the root is stopped or faded out. */
    SNW_FADING_IN = 1 << 1,
    SNW_FADING_OUT = 1 << 2,
    SNW_ONE_SHOT = 1 << 3, /* It fades out by itself, to end with its clock. */
    SNW_MARKED = 1 << 4,   /* For the length of one call. */
    /* Of a clock, and kept with the node of its first clip. */
    SNW_RUNNING = 1 << 5, /* One of its clips is playing. */
    SNW_PAUSED = 1 << 6,
    SNW_FINISHED = 1 << 7,
    SNW_ONCE = 1 << 8,  /* It plays once, whatever its count of plays. */
    SNW_MOVED = 1 << 9, /* Until then, its start is whichever end its direction leaves from. */
    /* Of a node: what the playing clips at or below it include. */
    SNW_ANY_PLAYING = 1 << 10,
    SNW_ANY_UNPAUSED = 1 << 11,
    SNW_ANY_UNFINISHED = 1 << 12
} snw_flag;

/* A node's presence on its way to 1 or to 0. */
typedef struct snw_ramp {
    sinew_ease ease;
    const void *user;
    float from;
    float progress;
    float seconds;
    uint16_t fade; /* The same for the nodes of one fade. */
    uint16_t flags;
} snw_ramp;

/* What a clip crossed in the last advance, apart from its clock so that the host may change that while it
 * reads the events. In reverse, `from`, `to` and `travel` are negated, as the markers' keys are. */
typedef struct snw_crossing {
    float from;
    float to;     /* -infinity after a finish. */
    float travel; /* The clip time of the whole step. */
    float weight; /* 0: there are no events. */
    uint32_t wraps;
} snw_crossing;

struct sinew_player {
    const sinew_graph *graph;
    float root_shift[3];
    float root_yaw;
    uint32_t solo;      /* The clip that is the whole result as it stands, or SINEW_NONE. */
    uint16_t last_fade; /* The number of the latest. */
    bool is_changing;   /* A fade or a one-shot is under way. */
};

/* The arrays that follow the header. */
typedef struct snw_player_parts {
    const sinew_graph *graph;
    snw_clock *clocks;
    snw_ramp *ramps;
    snw_weights weights;
    snw_crossing *crossings;
} snw_player_parts;

/* Calls that take a const player only read through the result. */
static inline snw_player_parts snw_parts_of(const sinew_player *player) {
    const sinew_graph *graph = player->graph;
    snw_player_parts parts = {.graph = graph, .clocks = (snw_clock *)(player + 1)};
    parts.ramps = (snw_ramp *)(parts.clocks + graph->clock_count);
    parts.weights.nodes = (snw_node_weight *)(parts.ramps + graph->node_count);
    parts.crossings = (snw_crossing *)(parts.weights.nodes + graph->node_count);
    parts.weights.parameters = (float *)(parts.crossings + graph->clip_count);
    return parts;
}

static inline uint16_t *snw_clock_flags(const snw_player_parts *parts, uint32_t clock) {
    return &parts->ramps[parts->graph->clips[parts->graph->clocks[clock].first_clip].node].flags;
}

static inline void snw_set_flags(uint16_t *flags, unsigned which, bool on) {
    *flags = (uint16_t)(on ? *flags | which : *flags & ~which);
}

static inline double snw_clip_seconds(const snw_player_parts *parts, const snw_graph_clip *clip) {
    return parts->clocks[clip->clock].phase * clip->seconds_per_phase;
}

/* player.c */

sinew_status snw_player_check(const sinew_player *player, uint32_t node, sinew_error *error);

/* Sets SNW_MARKED on `node` and all below it, and clears it elsewhere. */
void snw_mark_below(const snw_player_parts *parts, uint32_t node);

/* Works out again, after any change of weights or presences, what plays and with what influence. */
void snw_player_refresh(sinew_player *player);

/* The part of that which a change of weights alone calls for. */
void snw_player_reweigh(sinew_player *player);

/* The part that a change to SNW_PAUSED or SNW_FINISHED calls for. */
void snw_player_summarise(const snw_player_parts *parts);

/* clock.c */

/* A group's weighted means; or one clip's own. */
typedef struct snw_pace {
    double speed, duration;
} snw_pace;

snw_pace snw_clock_pace(const snw_player_parts *parts, uint32_t index);

/* The phase that a clock moves in a second. Infinite, with its sign, for a group of clips of no length. */
double snw_clock_rate(const snw_player_parts *parts, uint32_t clock);

void snw_clock_rewind(const snw_player_parts *parts, uint32_t clock);

/* Puts a clock that has not moved yet at the end that its direction leaves from. */
void snw_clock_face(const snw_player_parts *parts, uint32_t clock);

/* A clock's move: from a phase, across `wraps` ends, to the one that it has now. */
typedef struct snw_move {
    double from;
    double travel; /* In phase, with its sign. */
    double wraps;  /* A finish counts as one. */
    bool finishes;
} snw_move;

/* Notes what the clock's clips crossed, for the reader of events. A clip with no influence now takes the
 * weight that its crossing holds from before the step. */
void snw_note_crossings(const snw_player_parts *parts, uint32_t index, snw_move move);

/* `seconds` is finite. */
void snw_player_advance(sinew_player *player, double seconds);

/* fade.c */

/* True if only presences changed: no fade ended, and no one-shot is under way. */
bool snw_fades_advance(const snw_player_parts *parts, double seconds);

/* Starts the fading out of the one-shots that are near their end, and keeps it in time with their clocks. */
void snw_one_shots_follow(const snw_player_parts *parts, bool is_step_back);

/* If the node is in a one-shot, lets it play on as it would without. */
void snw_one_shot_cancel(const snw_player_parts *parts, uint32_t node);

#endif
