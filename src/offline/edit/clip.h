/* Changes to a whole clip. As in keys.h, old keys are left alone, and new ones live in the arena. Tracks keep
 * their order, and one that does not change keeps its pointers. */
#ifndef SNW_EDIT_CLIP_H
#define SNW_EDIT_CLIP_H

#include "offline/edit/keys.h"
#include "offline/measure/model.h"

/* timing.c */

/* To its last key or event, or its `duration` if that is later. */
float snw_clip_length(const sinew_clip_desc *clip);

uint64_t snw_clip_key_count(const sinew_clip_desc *clip);

/* Gives the clip a copy of its list of tracks. NULL if the arena failed. */
sinew_track *snw_open_tracks(sinew_clip_desc *clip, snw_arena *arena);

/* Keeps the span from `start` to `end` with its events. It then starts at 0. */
void snw_trim_clip(const sinew_rig *rig, sinew_clip_desc *clip, float start, float end, snw_arena *arena);

/* Each time t becomes (t - offset) / speed. False if a number no longer fits in a float. */
bool snw_retime_clip(sinew_clip_desc *clip, double offset, double speed, snw_arena *arena);

/* loops.c */

/* How far a clip carries its figure, which is no gap in a loop. */
typedef struct snw_loop_travel {
    uint32_t node;   /* Or SINEW_NONE. */
    snw_vec3 offset; /* In the space of its parent. */
    double turn;     /* Radians about the world's Y. */
} snw_loop_travel;

/* Makes each track end as it starts, by spreading its gap evenly over its keys. A STEP track jumps back at
 * the clip's end. */
void snw_close_loop(const snw_model *model, sinew_clip_desc *clip, const snw_loop_travel *travel,
                    snw_arena *arena);

/* Repeats the first pose `seconds` after the clip's end. */
void snw_add_loop_frame(const snw_model *model, sinew_clip_desc *clip, const snw_loop_travel *travel,
                        double seconds, snw_arena *arena);

/* travel.c */

/* For each node, the world transform of its parent as the clip starts. NULL if the arena failed. */
const snw_affine *snw_parents_at_start(const snw_model *model, const sinew_clip_desc *clip, snw_arena *arena);

/* Takes the travel over the ground out of a node's translation, and returns how far the node went from its
 * start. Y is up. If the node keeps within `most_sway` of a steady straight line, only that line is taken
 * out; otherwise the node stays above where it starts. */
double snw_remove_travel(const snw_model *model, sinew_clip_desc *clip, uint32_t node, double most_sway,
                         snw_arena *arena);

#endif
