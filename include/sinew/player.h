/* A player is one character's state in a graph: its clocks, weights, fades and machines. Advancing changes
 * it, and evaluating only reads it. docs/players.md has the rules.
 *
 * `node` is an index of the graph. A call about time acts on every clip at or below it, so the root means all
 * of them; clips that share a phase have one clock, and it acts on them together. An index that the graph
 * lacks, or a number that is not finite, is SINEW_ERROR_ARGUMENT, and a failed call leaves the player as it
 * was. */
#ifndef SINEW_PLAYER_H
#define SINEW_PLAYER_H

#include "sinew/evaluate.h"
#include "sinew/graph.h"

SINEW_BEGIN_DECLS

typedef struct sinew_player sinew_player;

/* Makes a player. Every clip that the graph does not mark as stopped is playing, from its start.
 * Ownership: free with sinew_player_destroy. Threads: any. Errors: the usual. */
SINEW_API sinew_status sinew_player_create(const sinew_graph *graph, sinew_player **out, sinew_error *error);

/* Ends a player. Ownership: frees it. Threads: none may be using it. Errors: none. */
SINEW_API void sinew_player_destroy(sinew_player *player);

/* The graph that it plays. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API const sinew_graph *sinew_player_graph(const sinew_player *player);

/* Moves the player to another graph: its own after an edit, or on another rig. Nodes, states, parameters
 * and transitions under way carry on by name, and what slots hold is bound to the new rig. Weights, speeds
 * and counts of plays become the new graph's, unless the host has set them. Ownership: allocates. Threads:
 * one at a time per player. Errors: ARGUMENT if no node's name is in both; as sinew_clip_retarget. */
SINEW_API sinew_status sinew_player_retarget(sinew_player *player, const sinew_graph *graph,
                                             sinew_error *error);

typedef enum sinew_command {
    SINEW_PLAY = 0,  /* At once and in full. A clip that is playing keeps its time. */
    SINEW_STOP = 1,  /* At once: the clip leaves the pose, and will play from its start. */
    SINEW_PAUSE = 2, /* The clip holds its pose. */
    SINEW_RESUME = 3,
    SINEW_REPLAY = 4 /* Plays from the start, with no elapsed time and no completions. */
} sinew_command;

/* Plays, stops, pauses, resumes or replays.
 * Ownership: borrows. Threads: one at a time per player. Errors: ARGUMENT as above. */
SINEW_API sinew_status sinew_player_command(sinew_player *player, uint32_t node, sinew_command command,
                                            sinew_error *error);

/* A negative speed plays in reverse, and a clip that has not yet moved then starts at its end.
 * Ownership: borrows. Threads: one at a time per player. Errors: ARGUMENT as above. */
SINEW_API sinew_status sinew_player_set_speed(sinew_player *player, uint32_t node, float speed,
                                              sinew_error *error);

/* Sets the number of plays after which a clip finishes and holds its end. 0: forever.
 * Ownership: borrows. Threads: one at a time per player. Errors: ARGUMENT as above. */
SINEW_API sinew_status sinew_player_set_repeat(sinew_player *player, uint32_t node, uint32_t plays,
                                               sinew_error *error);

/* Sets the weight of that node alone.
 * Ownership: borrows. Threads: one at a time per player. Errors: ARGUMENT as above, or for a negative
 * weight. */
SINEW_API sinew_status sinew_player_set_weight(sinew_player *player, uint32_t node, float weight,
                                               sinew_error *error);

/* Sets a parameter. For a boolean or a trigger, anything but 0 is true.
 * Ownership: borrows. Threads: one at a time per player. Errors: ARGUMENT as above. */
SINEW_API sinew_status sinew_player_set_parameter(sinew_player *player, uint32_t parameter, float value,
                                                  sinew_error *error);

/* Reads a parameter. Ownership: borrows. Threads: any. Errors: ARGUMENT as above. */
SINEW_API sinew_status sinew_player_get_parameter(const sinew_player *player, uint32_t parameter, float *out,
                                                  sinew_error *error);

/* Gives a slot a clip, from its start; or with NULL empties it. Play it like any clip node: with a fade or a
 * one-shot. A clip of another rig is bound as the graph's own are.
 * Ownership: allocates. Threads: one at a time per player. Errors: ARGUMENT unless the node is a slot; as
 * sinew_clip_retarget. */
SINEW_API sinew_status sinew_player_set_clip(sinew_player *player, uint32_t slot, const sinew_clip *clip,
                                             sinew_error *error);

/* Gives a slot a pose to hold, such as a ragdoll's. Call it again whenever the pose changes.
 * Ownership: copies `pose`; allocates unless the slot holds a pose already. Threads: one at a time per
 * player. Errors: ARGUMENT unless the node is a slot, or for a pose of another rig. */
SINEW_API sinew_status sinew_player_set_pose(sinew_player *player, uint32_t slot, const sinew_pose *pose,
                                             sinew_error *error);

/* In model space. */
typedef struct sinew_goal {
    float position[3]; /* The point to reach or to aim at; or any point of the ground under a foot. */
    /* The way for the middle joint to bend; an aim's up; or the ground's normal. Zeros: the bend is kept, the
     * aim takes the shortest arc, and the ground is level. */
    float direction[3];
} sinew_goal;

/* Gives an IK node its goal, and its strength from 0 to 1, which is 0 in a new player. A ground node takes
 * one goal for all its legs, or one for each. Ownership: copies. Threads: one at a time per player. Errors:
 * ARGUMENT unless the node is an IK node; for another count, a weight outside that range, or a ground's
 * normal that does not point up. */
SINEW_API sinew_status sinew_player_set_goals(sinew_player *player, uint32_t node, const sinew_goal *goals,
                                              uint32_t count, float weight, sinew_error *error);

/* Goes silently to `seconds`, clamped to each clip, paused or not. For a shared phase the time is in the
 * named clip, or from a node above them in their mean duration. A finished clip that leaves its end plays on
 * from there.
 * Ownership: borrows. Threads: one at a time per player. Errors: ARGUMENT as above. */
SINEW_API sinew_status sinew_player_seek(sinew_player *player, uint32_t node, double seconds,
                                         sinew_error *error);

/* As a seek, after which the events to read are those that it crossed.
 * Ownership: borrows. Threads: one at a time per player. Errors: ARGUMENT as above. */
SINEW_API sinew_status sinew_player_scrub(sinew_player *player, uint32_t node, double seconds,
                                          sinew_error *error);

/* Takes the fraction of a fade's time that has passed to the fraction of its change. Results are clamped to 0
 * .. 1. With sinew_easing_apply, the easing at `user` is copied. Any other function is called, with `user`,
 * by whatever advances or evaluates the player until the fade ends. */
typedef double (*sinew_ease)(double progress, const void *user);

typedef struct sinew_fade {
    double seconds;  /* 0: at once. */
    sinew_ease ease; /* NULL: linear. */
    const void *user;
    bool inertial;         /* The change is made at once, and the pose's difference from before dies away. */
    bool full_root_motion; /* The node that fades in gives its root motion in full from the start. */
} sinew_fade;

/* In place of a fade's node. Neither is SINEW_NONE, so that a name that was not found is an error. */
#define SINEW_SIBLINGS (SINEW_NONE - 1) /* For `from`: every other child of the parents of `to`. */
#define SINEW_NOTHING (SINEW_NONE - 2)  /* For either: only the other node fades. */

/* Fades one node out and another in. It starts from the current mix, and takes over any fade that `from` is
 * in, so nothing jumps. A `to` whose weight is 0 gets the weight 1.
 * Ownership: a player's first inertial fade allocates. Threads: one at a time per player. Errors: ARGUMENT as
 * above, or for a negative time. */
SINEW_API sinew_status sinew_player_fade(sinew_player *player, uint32_t from, uint32_t to, sinew_fade fade,
                                         sinew_error *error);

/* Fades a node in, plays it once from its start, and fades it out along the same easing, to end with the
 * clip; fades that would overlap shrink alike. If the node is showing already, the restart is inertial.
 * Ownership: as sinew_player_fade. Threads: one at a time per player. Errors: as
 * sinew_player_fade, or unless the node is a clip with a clock of its own or a blend whose clips all share a
 * phase. */
SINEW_API sinew_status sinew_player_one_shot(sinew_player *player, uint32_t node, sinew_fade fade_in,
                                             double fade_out_seconds, sinew_error *error);

/* Moves the clocks by `seconds` times each speed, and the fades by its size. The cost does not depend on the
 * step.
 * Ownership: borrows. Threads: one at a time per player. Errors: ARGUMENT as above. */
SINEW_API sinew_status sinew_player_advance(sinew_player *player, double seconds, sinew_error *error);

typedef struct sinew_node_state {
    float weight;           /* As it was set. */
    float fade;             /* From 0, stopped or faded out, to 1. */
    float effective_weight; /* Its share of the final pose, masks aside. */
    bool playing;           /* Not stopped or faded out; it may be paused or finished. */
    bool paused, finished;  /* For a node with children: true if it is so for every playing clip below. */
    uint32_t state;         /* Of a machine: the node that is its current state. Otherwise SINEW_NONE. */
    /* The rest is of a clip node or a slot. */
    float speed;
    uint32_t repeat;
    double seconds;       /* Its time in the clip. */
    double elapsed;       /* Unpaused time since it started, whatever its speed. */
    uint64_t completions; /* A finish counts as one. */
} sinew_node_state;

/* Tells how one node stands. Ownership: borrows. Threads: any. Errors: ARGUMENT as above. */
SINEW_API sinew_status sinew_player_state(const sinew_player *player, uint32_t node, sinew_node_state *out,
                                          sinew_error *error);

typedef enum sinew_event_kind {
    SINEW_EVENT_CLIP = 0,  /* A clip crossed one of its events or markers. */
    SINEW_EVENT_LEAVE = 1, /* A machine left a state. The event has that state's name. */
    SINEW_EVENT_ENTER = 2
} sinew_event_kind;

/* An event of the last advance or scrub. */
typedef struct sinew_fired_event {
    const sinew_event *event; /* The graph owns it. */
    sinew_event_kind kind;
    uint32_t node;   /* Its clip node, or the state. */
    float weight;    /* The effective weight of that clip, or of the machine, at the event's time. */
    double progress; /* How far through the step it was crossed, from 0 to 1. */
    uint64_t cursor; /* The reader's own. */
} sinew_fired_event;

/* Reads the events in playback order. Start `fired` from {0}, and pass it again as it was left. The player
 * may be changed while they are read, by anything but an advance or a scrub.
 *
 *     for (sinew_fired_event fired = {0}; sinew_player_next_event(player, &fired);) { ... }
 *
 * Ownership: borrows. Threads: any. Errors: false after the last. */
SINEW_API bool sinew_player_next_event(const sinew_player *player, sinew_fired_event *fired);

/* The graph's root motion in the last advance, as a rigid step in the character's own frame: its new
 * transform is the old one times this. No motion if the graph has none. Ownership: borrows. Threads: any.
 * Errors: none. */
SINEW_API sinew_transform sinew_player_root_motion(const sinew_player *player);

/* Moves a character by that step: call it once after each advance. `transform` is the character's matrix in
 * the world, column-major, as in `sinew_output.roots`. sinew_character_update does this itself, and the call
 * then leaves that character's transform alone. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API void sinew_player_apply_root_motion(const sinew_player *player, float transform[16]);

/* Writes all of the player's state, in a form that is the same on every platform. `*size` gets its length,
 * mostly a few hundred bytes; it is never more than sinew_graph_snapshot_size. What slots hold is not in it.
 * Ownership: borrows. Threads: any. Errors: LIMIT if it needs more than `capacity`; UNSUPPORTED during a fade
 * with an easing function of the host's own. */
SINEW_API sinew_status sinew_player_save(const sinew_player *player, void *snapshot, size_t capacity,
                                         size_t *size, sinew_error *error);

/* Puts a player in the state that any player of the same graph saved. It then has no events to read.
 * Ownership: borrows; may allocate as sinew_player_fade does. Threads: one at a time per player. Errors:
 * INVALID for a snapshot that is damaged, of another graph, or taken when a slot held another clip. */
SINEW_API sinew_status sinew_player_restore(sinew_player *player, const void *snapshot, size_t size,
                                            sinew_error *error);

/* The most that a snapshot can take. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API size_t sinew_graph_snapshot_size(const sinew_graph *graph);

/* The bytes of scratch memory that the two calls below need, for any number of characters.
 * Ownership: borrows. Threads: any. Errors: none. */
SINEW_API size_t sinew_graph_scratch_size(const sinew_graph *graph);

/* Evaluates players of one graph, in ranges as sinew/evaluate.h describes. The players are only read.
 * Ownership: borrows. Threads: one at a time per character and per scratch. Errors: as sinew_evaluate_clips,
 * or for players of different graphs. */
SINEW_API sinew_status sinew_evaluate_players(sinew_player *const *players, size_t first, size_t count,
                                              const sinew_output *output, sinew_scratch scratch,
                                              sinew_error *error);

/* Advances each by `seconds`, and evaluates it. `output->roots` is used as it stands: to move characters by
 * this step's root motion, advance them, move them, and then evaluate.
 * Ownership: borrows. Threads: one at a time per character and per scratch. Errors: as
 * sinew_evaluate_players, or for a step that is not finite. */
SINEW_API sinew_status sinew_update_players(sinew_player *const *players, size_t first, size_t count,
                                            double seconds, const sinew_output *output, sinew_scratch scratch,
                                            sinew_error *error);

SINEW_END_DECLS

#endif
