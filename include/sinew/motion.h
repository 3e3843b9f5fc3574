/* Compares the motions of two models, and bakes cubic channels to LINEAR keys. Link with sinew-gltf.
 *
 * The distance between two motions is the farthest that a point of a node strays in world space, between keys
 * too. A node's points are its origin and the corners of the box of the vertices that it moves. A gap in
 * morph weights counts as the farthest that it can move a vertex. A property, and the turn of a camera or a
 * light, count by their own values. */
#ifndef SINEW_MOTION_H
#define SINEW_MOTION_H

#include "sinew/gltf.h"

SINEW_BEGIN_DECLS

#define SINEW_DEFAULT_TOLERANCE 0.0001

/* A model to load: from `path` if there is one, and otherwise from `data`. A diff takes a pack too. */
typedef struct sinew_source {
    const char *path;
    const void *data;
    size_t size;
    const sinew_load_options *load; /* NULL: the defaults. */
} sinew_source;

/* How far two motions stray, and where the distance is largest. Indices are those of the first model, and
 * SINEW_NONE where nothing strays. */
typedef struct sinew_gap {
    double distance;
    double angle; /* The largest turn between a node's two orientations in the world, wherever that is. */
    double seconds;
    uint32_t animation;
    uint32_t node;
    const char *animation_name; /* NULL with no animation. */
    const char *node_name;      /* NULL with no node. */
    const char *property;       /* The path of the property that strays, or NULL. */
    /* So many nodes lie beneath so many keys that only the likeliest times were read. The motions stray at
     * least this far. */
    bool partial;
} sinew_gap;

/* A channel that only one of two paired animations has. */
typedef struct sinew_lone_channel {
    bool added; /* It is the second model's, and so is `node`. */
    sinew_path path;
    uint32_t node;
    uint32_t index; /* Of the one weight. */
    const char *node_name;
    const char *property; /* Its path, or NULL. */
} sinew_lone_channel;

/* Two paired animations, or one that came or went. */
typedef struct sinew_animation_diff {
    uint32_t animations[2]; /* In each model, or SINEW_NONE. */
    const char *names[2];   /* NULL where there is none. */
    bool unavailable[2];    /* It cannot be played, so the pair is not measured. */
    double durations[2];
    sinew_gap gap;
    const sinew_lone_channel *lone_channels;
    uint32_t lone_channel_count;
} sinew_animation_diff;

typedef struct sinew_diff {
    sinew_gap gap;                          /* The worst of all; with no pair, that of the rest poses. */
    const sinew_animation_diff *animations; /* The first model's in order, and then those that came. */
    uint32_t animation_count;
    uint32_t lone_node_counts[2]; /* The nodes of each model that have no partner, and so are not measured. */
} sinew_diff;

/* Animations pair by unique name, and then by index. Nodes pair as sinew_rig_match pairs them. The result
 * takes the first source's allocator.
 * Ownership: keeps neither source; free `*out` with sinew_diff_destroy. Threads: any. Errors: those of
 * loading, with the source named; a difference is none. */
SINEW_API sinew_status sinew_diff_create(const sinew_source *first, const sinew_source *second,
                                         sinew_diff **out, sinew_error *error);

/* Frees a diff and its strings.
 * Ownership: takes `diff`, which may be NULL. Threads: no other may be using it. Errors: none. */
SINEW_API void sinew_diff_destroy(sinew_diff *diff);

typedef struct sinew_bake_options {
    double tolerance; /* 0: SINEW_DEFAULT_TOLERANCE. */
    double fps;       /* Keys at this rate instead, whatever the error; `tolerance` is then 0. */
    bool json;        /* Writes .gltf, and not .glb. */
} sinew_bake_options;

typedef struct sinew_bake {
    sinew_gap gap; /* Between the input and the result. It exceeds a tolerance that was out of reach. */
    uint32_t baked_count;   /* The cubic channels that became LINEAR. */
    uint32_t unbaked_count; /* Those that cannot be played as curves, and stay as they are. */
    uint64_t keys_before;   /* In the baked channels. */
    uint64_t keys_after;
} sinew_bake;

/* Writes the model to `writer` as one file that stands alone, with LINEAR keys for each cubic channel and all
 * else as it was. An image that cannot be read keeps its URI, with a warning. `options` may be NULL.
 * Ownership: borrows; free `*out` with sinew_bake_destroy. Threads: any. Errors: those of loading; ARGUMENT
 * for both a tolerance and a rate; IO if the writer fails, when a part may have been written. */
SINEW_API sinew_status sinew_bake_create(const sinew_source *source, const sinew_bake_options *options,
                                         sinew_writer writer, sinew_bake **out, sinew_error *error);

/* Frees the account of a bake.
 * Ownership: takes `bake`, which may be NULL. Threads: no other may be using it. Errors: none. */
SINEW_API void sinew_bake_destroy(sinew_bake *bake);

SINEW_END_DECLS

#endif
