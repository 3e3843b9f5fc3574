/* Compares the motions of two models, bakes cubic channels to LINEAR keys, and proposes levels of detail.
 * Link with sinew-gltf.
 *
 * The distance between two motions is the farthest apart that they put any point of a node in world space, at
 * any time. Where both have the same vertices, it is never less than that of a skinned and morphed one. A
 * property, and the rotation of a camera or a light, count by their own values. docs/baking.md has the
 * details. */
#ifndef SINEW_MOTION_H
#define SINEW_MOTION_H

#include "sinew/detail.h"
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

/* How far apart two motions are, and where the distance is largest. Indices are those of the first model, and
 * SINEW_NONE where the distance is 0. */
typedef struct sinew_gap {
    double distance; /* The largest that was found. */
    double angle;    /* The largest between a node's two rotations in the world, wherever that is. */
    double seconds;
    uint32_t animation;
    uint32_t node;
    const char *animation_name; /* NULL with no animation. */
    const char *node_name;      /* NULL with no node. */
    const char *property;       /* The path of the property that differs, or NULL. */
    bool partial;               /* The search was cut short, so `bound` may be well above `distance`. */
    /* The distance is at most this at every time. Unless `partial`, it is within 0.1% of `distance`, or 1e-7.
     */
    double bound;
} sinew_gap;

/* A channel that only one of two paired animations has. */
typedef struct sinew_lone_channel {
    bool added; /* It is the second model's, and so is `node`. */
    sinew_path path;
    uint32_t node;
    uint32_t index; /* Of the one weight. */
    const char *node_name;
    const char *property; /* Its path, or NULL. */
    bool with_node;       /* Its node came or went too. */
} sinew_lone_channel;

typedef enum sinew_node_change_kind {
    SINEW_NODE_REMOVED = 0,
    SINEW_NODE_ADDED = 1,
    SINEW_NODE_RENAMED = 2,
    SINEW_NODE_REPARENTED = 3,
    SINEW_NODE_MESH_REMOVED = 4,
    SINEW_NODE_MESH_ADDED = 5,
    SINEW_NODE_SKIN_REMOVED = 6,
    SINEW_NODE_SKIN_ADDED = 7,
    SINEW_NODE_LEFT_SCENE = 8, /* The default one. Descendants that went with it are not listed. */
    SINEW_NODE_ENTERED_SCENE = 9,
    SINEW_NODE_HIDDEN = 10, /* At rest, by KHR_node_visibility. */
    SINEW_NODE_SHOWN = 11,
    SINEW_NODE_MESH_REPLACED = 12, /* By another of the model's meshes. Remodelling is no change. */
    /* These are listed for the first node that shows the mesh with its skin. */
    SINEW_NODE_PRIMITIVE_REMOVED = 13,
    SINEW_NODE_PRIMITIVE_ADDED = 14,
    SINEW_NODE_MORPHS_CHANGED = 15,      /* The targets' number, names or offsets. */
    SINEW_NODE_SKIN_WEIGHTS_CHANGED = 16 /* Only on reordered or rounded vertices. */
} sinew_node_change_kind;

typedef struct sinew_node_change {
    sinew_node_change_kind kind;
    uint32_t nodes[2];    /* In each model, or SINEW_NONE. */
    const char *names[2]; /* NULL where there is no node. */
} sinew_node_change;

/* Two paired animations, or one that came or went. */
typedef struct sinew_animation_diff {
    uint32_t animations[2]; /* In each model, or SINEW_NONE. */
    const char *names[2];   /* NULL where there is none. */
    bool unavailable[2];    /* It cannot be played, so the pair is not measured. */
    double durations[2];
    sinew_gap gap;
    const sinew_lone_channel *lone_channels;
    uint32_t lone_channel_count;
    bool renamed, retimed; /* The names differ; the durations do, by more than 0.1 ms. */
    /* It came, went, was renamed or retimed, plays in only one model, has lone channels, or is past the
     * tolerance. */
    bool different;
} sinew_animation_diff;

typedef struct sinew_diff {
    sinew_gap gap;                          /* The worst of all; with no pair, that of the rest poses. */
    const sinew_animation_diff *animations; /* The first model's in order, and then those that came. */
    uint32_t animation_count;
    uint32_t lone_node_counts[2]; /* The nodes of each model that have no partner, and so are not measured. */
    const sinew_node_change *node_changes;
    uint32_t node_change_count;
    /* An animation is different, a node changed, or the distance is past the tolerance. If not, and
     * `gap.bound` is within the tolerance, the two are alike at every time. */
    bool different;
} sinew_diff;

/* Compares two models at SINEW_DEFAULT_TOLERANCE. Animations pair by unique name, and then by index. Nodes
 * pair as sinew_rig_match pairs them, and then by their place in the hierarchy. The result takes the first
 * source's allocator. Ownership: keeps neither source; free `*out` with sinew_diff_destroy. Threads: any.
 * Errors: those of loading, with the source named; a difference is none. */
SINEW_API sinew_status sinew_diff_create(const sinew_source *first, const sinew_source *second,
                                         sinew_diff **out, sinew_error *error);

/* The same at another tolerance. The search goes on until the distance is above it, or the bound is not.
 * Ownership: as sinew_diff_create. Threads: any. Errors: those too; ARGUMENT for a tolerance that is not
 * above 0. */
SINEW_API sinew_status sinew_diff_create_with_tolerance(const sinew_source *first, const sinew_source *second,
                                                        double tolerance, sinew_diff **out,
                                                        sinew_error *error);

/* Frees a diff and its strings.
 * Ownership: takes `diff`, which may be NULL. Threads: no other may be using it. Errors: none. */
SINEW_API void sinew_diff_destroy(sinew_diff *diff);

typedef struct sinew_bake_options {
    double tolerance; /* 0: SINEW_DEFAULT_TOLERANCE. */
    double fps;       /* Keys at this rate instead, whatever the error; `tolerance` is then 0. */
    bool json;        /* Writes .gltf, and not .glb. */
} sinew_bake_options;

typedef struct sinew_bake {
    sinew_gap
        gap; /* Between the input and the result. Its bound exceeds a tolerance that was out of reach. */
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

typedef struct sinew_detail_options {
    double tolerance;       /* The farthest that a resting node may be from where a clip would put it. */
    uint32_t interval;      /* As in sinew_detail_desc. */
    const sinew_skin *skin; /* NULL: the asset's first. */
    const sinew_clip *const *clips; /* Those that the characters will play. NULL: all the asset's. */
    uint32_t clip_count;
} sinew_detail_options;

/* Makes the level of detail that rests every node that it can. Each clip then stays within the tolerance at
 * every time. A blend of them is not measured, and IK does nothing to a resting node. Ownership: unpacks the
 * clips as sinew_clip_describe does; free with sinew_detail_destroy. Threads: any. Errors: ARGUMENT for a
 * tolerance that is not above 0 and finite, or a clip of another rig; those of sinew_detail_create. */
SINEW_API sinew_status sinew_detail_propose(const sinew_asset *asset, const sinew_detail_options *options,
                                            sinew_detail **out, sinew_error *error);

SINEW_END_DECLS

#endif
