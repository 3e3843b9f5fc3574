/* Finds the probable mistakes in a valid model's clips, each with what its repair needs. The review reports
 * this list and `fix` repairs it, so the two cannot disagree.
 *
 *     snw_model_init(&model, &arena, asset, NULL, error);
 *     snw_find_mistakes(&model, &arena, &mistakes, error);
 *
 * Tracks are numbered as in sinew_clip_describe. Distances are in world space. */
#ifndef SNW_MOTION_MISTAKES_H
#define SNW_MOTION_MISTAKES_H

#include "io/gltf/read/rules.h"
#include "offline/measure/model.h"

/* One or two neighbouring keys of a track that leave the path of the keys around them. */
typedef struct snw_spike {
    uint32_t track;
    uint32_t first_key, key_count;
    const float *values; /* Where those keys would be on the path: key_count * width, without tangents. */
} snw_spike;

/* A translation track whose keys are `ratio` times as long as they should be. */
typedef struct snw_scaled_track {
    uint32_t track;
    double ratio; /* 100, 1000, 39.37 or the inverse of one. Divide the values and the tangents by it. */
} snw_scaled_track;

typedef struct snw_mistake {
    snw_rule_id rule;
    bool is_minor; /* It is worth a note, and not a warning. */
    uint32_t animation;
    uint32_t node, track; /* Where it shows most. Each may be SINEW_NONE. */
    double seconds;       /* When, or NaN. */
    double distance;      /* By how far, or NaN. */
    union {
        struct {
            double offset; /* Of the first key. Subtract it from every time. */
        } late;            /* CLIP_STARTS_LATE */
        struct {
            /* If true, a key that repeats the first (plus the travel) belongs `frame_seconds` after the
             * clip's end. Otherwise the gap is to be spread over the clip. */
            bool lacks_frame;
            double frame_seconds;
            double frame_distance; /* How far that node moves in a frame, near the clip's ends. */
        } loop;                    /* LOOP_PROBABLY_OPEN */
        struct {
            const snw_spike *items; /* All of the clip's, by track and then by key. */
            uint32_t count;
            uint32_t moment_count; /* The different times at which they start. */
            double usual_distance; /* From key to key, around the worst. */
        } spikes;                  /* MOTION_SPIKE */
        struct {
            uint32_t original; /* The earliest animation with the same motion. */
        } duplicate;           /* CLIP_DUPLICATED */
        struct {
            double key_interval;
            double units_per_second; /* 1000 for milliseconds. 0 for frames, whose rate the user must give. */
        } times;                     /* TIMES_PROBABLY_NOT_SECONDS */
        struct {
            const snw_scaled_track *items; /* With a root that travels, if it is in the same units. */
            uint32_t count;
        } units; /* KEYS_PROBABLY_IN_OTHER_UNITS */
        struct {
            uint32_t animation_count; /* Those that move it. `animation` is the first. */
        } hidden;                     /* TARGET_SCALED_TO_ZERO */
    };
} snw_mistake;

typedef struct snw_mistakes {
    snw_mistake *items; /* By animation. A clip has at most one of each rule, but TARGET_SCALED_TO_ZERO. */
    size_t count;
} snw_mistakes;

/* The list lives in the arena. Animations that cannot be played are skipped. A repair moves keys, so look
 * again after each; the order units, times, spikes, late start, loop lets no mistake hide another. */
sinew_status snw_find_mistakes(const snw_model *model, snw_arena *arena, snw_mistakes *out,
                               sinew_error *error);

/* How a clip carries a figure over the ground, from its start to its end. Y is up. */
typedef struct snw_root_travel {
    uint32_t node;   /* The topmost that carries the figure, whether it travels or not; or SINEW_NONE. */
    bool travels;    /* The offset or the turn is too large to be drift, so it is no gap in a loop. */
    snw_vec3 offset; /* In world space, with its height. */
    double turn;     /* Radians about the world's Y, anticlockwise from above. It may pass a whole turn. */
    /* The offset in the space of the node's parent, without its height unless it climbs; zero unless it
     * travels. The node's translation closes a loop if it ends this far from its start. */
    snw_vec3 local_offset;
} snw_root_travel;

/* `clip` has its tracks' widths filled in. The arena is for working memory. */
sinew_status snw_find_root_travel(const snw_model *model, const sinew_clip_desc *clip, snw_arena *arena,
                                  snw_root_travel *out, sinew_error *error);

#endif
