/* Lists what came, went or was renamed between two models, and measures each pair of animations. */
#include "offline/measure/diff.h"

#include "offline/measure/meshes.h"
#include "offline/measure/pairing.h"
#include "runtime/base/error.h"
#include "runtime/base/map.h"

/* Two lengths that differ by less than this, in seconds, are the rounding of one. */
#define SAME_DURATION 1e-4

typedef struct differ {
    const snw_model *const *models;
    uint32_t *partners[2];
    snw_comparison *comparison;
    snw_mesh_comparison meshes;
    snw_measure_options options;
    snw_arena *result;
    snw_arena scratch;
    sinew_diff *diff;
    sinew_node_change *changes;
    size_t change_capacity;
    sinew_error *error;
} differ;

static const char *node_name(const differ *d, int side, uint32_t node) {
    return node == SINEW_NONE ? NULL
                              : snw_arena_string(d->result, sinew_rig_node(d->models[side]->rig, node)->name);
}

static void add_change(differ *d, sinew_node_change_kind kind, uint32_t first, uint32_t second) {
    sinew_node_change *changes = snw_arena_grow(d->result, d->changes, d->diff->node_change_count,
                                                &d->change_capacity, sizeof *changes);
    if (changes) {
        d->diff->node_changes = d->changes = changes;
        changes[d->diff->node_change_count++] =
            (sinew_node_change){kind, {first, second}, {node_name(d, 0, first), node_name(d, 1, second)}};
    }
}

/* A parent that came or went is a change already. */
static bool has_other_parent(const differ *d, const uint32_t nodes[2]) {
    const uint32_t parents[2] = {d->models[0]->parents[nodes[0]], d->models[1]->parents[nodes[1]]};
    for (int side = 0; side < 2; side++) {
        if (parents[side] != SINEW_NONE && d->partners[side][parents[side]] == SINEW_NONE) {
            return false;
        }
    }
    return (parents[0] == SINEW_NONE ? SINEW_NONE : d->partners[0][parents[0]]) != parents[1];
}

/* 1 if the node left the scene, -1 if it entered it, and otherwise 0. */
static int scene_change(const differ *d, uint32_t node) {
    if (node == SINEW_NONE || d->partners[0][node] == SINEW_NONE) {
        return 0;
    }
    return sinew_asset_attachment(d->models[1]->asset, d->partners[0][node])->out_of_scene -
           sinew_asset_attachment(d->models[0]->asset, node)->out_of_scene;
}

/* Attachments number their meshes even in a pack that left those out, so such a pack has lost none. */
static void compare_nodes(differ *d, const uint32_t nodes[2]) {
    const sinew_attachment *shown[2];
    const char *names[2];
    for (int side = 0; side < 2; side++) {
        shown[side] = sinew_asset_attachment(d->models[side]->asset, nodes[side]);
        names[side] = sinew_rig_node(d->models[side]->rig, nodes[side])->name;
    }
    if (strcmp(names[0], names[1]) != 0) {
        add_change(d, SINEW_NODE_RENAMED, nodes[0], nodes[1]);
    }
    if (has_other_parent(d, nodes)) {
        add_change(d, SINEW_NODE_REPARENTED, nodes[0], nodes[1]);
    }
    const int left = scene_change(d, nodes[0]);
    if (left && left != scene_change(d, d->models[0]->parents[nodes[0]])) { /* A subtree goes as one. */
        add_change(d, left > 0 ? SINEW_NODE_LEFT_SCENE : SINEW_NODE_ENTERED_SCENE, nodes[0], nodes[1]);
    }
    if (shown[0]->hidden != shown[1]->hidden) {
        add_change(d, shown[1]->hidden ? SINEW_NODE_HIDDEN : SINEW_NODE_SHOWN, nodes[0], nodes[1]);
    }
    const uint32_t change = shown[0]->mesh != SINEW_NONE && shown[1]->mesh != SINEW_NONE
                                ? snw_mesh_change(&d->meshes, nodes)
                                : SNW_NO_MESH_CHANGE;
    if (change != SNW_NO_MESH_CHANGE) {
        add_change(d, (sinew_node_change_kind)change, nodes[0], nodes[1]);
    }
    if ((shown[0]->mesh == SINEW_NONE) != (shown[1]->mesh == SINEW_NONE)) {
        add_change(d, shown[0]->mesh == SINEW_NONE ? SINEW_NODE_MESH_ADDED : SINEW_NODE_MESH_REMOVED,
                   nodes[0], nodes[1]);
    } else if ((shown[0]->skin == SINEW_NONE) != (shown[1]->skin == SINEW_NONE)) {
        add_change(d, shown[0]->skin == SINEW_NONE ? SINEW_NODE_SKIN_ADDED : SINEW_NODE_SKIN_REMOVED,
                   nodes[0], nodes[1]);
    }
}

static void find_node_changes(differ *d) {
    for (int side = 0; side < 2; side++) {
        for (uint32_t node = 0; node < d->models[side]->node_count; node++) {
            if (d->partners[side][node] == SINEW_NONE) {
                d->diff->lone_node_counts[side]++;
                add_change(d, side ? SINEW_NODE_ADDED : SINEW_NODE_REMOVED, side ? SINEW_NONE : node,
                           side ? node : SINEW_NONE);
            } else if (side == 0) {
                compare_nodes(d, (const uint32_t[]){node, d->partners[0][node]});
            }
        }
    }
}

static sinew_lone_channel describe_channel(const differ *d, int side, const sinew_track *track) {
    sinew_lone_channel channel = {.added = side == 1, .path = track->path, .node = track->node};
    if (track->path == SINEW_PATH_PROPERTY) {
        const sinew_property *property = sinew_rig_property(d->models[side]->rig, track->index);
        channel.node = property->node;
        channel.property = snw_arena_string(d->result, property->path);
    } else if (track->path == SINEW_PATH_ONE_WEIGHT) {
        channel.index = track->index;
    }
    channel.node_name = node_name(d, side, channel.node);
    channel.with_node = channel.node != SINEW_NONE && d->partners[side][channel.node] == SINEW_NONE;
    return channel;
}

static void find_lone_channels(differ *d, const sinew_clip_desc clips[2], sinew_animation_diff *pair) {
    typedef struct channel_key {
        uint32_t second_target, path, weight;
    } channel_key;
    snw_map driven[2] = {{0}, {0}};
    channel_key *keys[2];
    for (int side = 0; side < 2; side++) {
        keys[side] = SNW_NEW(&d->scratch, channel_key, clips[side].track_count);
        if (!keys[side]) {
            return;
        }
        for (uint32_t i = 0; i < clips[side].track_count; i++) {
            const sinew_track *track = &clips[side].tracks[i];
            const uint32_t target = snw_track_target(d->models[side], track);
            keys[side][i] = (channel_key){side ? target : d->partners[0][target], track->path,
                                          track->path == SINEW_PATH_ONE_WEIGHT ? track->index : 0};
            snw_map_add(&driven[side], &d->scratch, &keys[side][i], sizeof(channel_key), i);
        }
    }
    sinew_lone_channel *lone = NULL;
    size_t capacity = 0;
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < clips[side].track_count; i++) {
            if (snw_map_find(&driven[!side], &keys[side][i], sizeof(channel_key)) != SINEW_NONE) {
                continue;
            }
            pair->lone_channels = lone =
                snw_arena_grow(d->result, lone, pair->lone_channel_count, &capacity, sizeof *lone);
            if (!lone) {
                return;
            }
            lone[pair->lone_channel_count++] = describe_channel(d, side, &clips[side].tracks[i]);
        }
    }
}

static sinew_status measure(differ *d, const sinew_clip_desc clips[2], uint32_t animation, sinew_gap *gap) {
    SNW_TRY(snw_measure(d->comparison, &clips[0], &clips[1], &d->options, gap, d->error));
    gap->animation = gap->distance > 0 ? animation : SINEW_NONE;
    snw_gap_name(gap, d->result, d->models[0]->asset);
    snw_gap_merge(&d->diff->gap, gap);
    return SINEW_OK;
}

/* Fills in all of `pair` but its `animations`, and says whether it was measured. */
static sinew_status compare_animations(differ *d, sinew_animation_diff *pair, bool *measured) {
    sinew_clip_desc clips[2];
    int playable = 0;
    for (int side = 0; side < 2; side++) {
        const sinew_animation *animation =
            sinew_asset_animation(d->models[side]->asset, pair->animations[side]);
        if (animation) {
            pair->names[side] = snw_arena_string(d->result, animation->name);
            pair->unavailable[side] = !animation->clip;
        }
        if (animation && animation->clip) {
            const sinew_clip_desc *source;
            SNW_TRY(sinew_clip_describe(animation->clip, &source, d->error));
            clips[side] = *source;
            pair->durations[side] = sinew_clip_duration(animation->clip);
            playable++;
        }
    }
    pair->gap = SNW_NO_GAP;
    pair->renamed = pair->names[0] && pair->names[1] && strcmp(pair->names[0], pair->names[1]) != 0;
    pair->different = pair->renamed || (playable < 2 && !(pair->unavailable[0] && pair->unavailable[1]));
    if (playable == 2) {
        find_lone_channels(d, clips, pair);
        SNW_TRY(measure(d, clips, pair->animations[0], &pair->gap));
        pair->retimed = fabs(pair->durations[0] - pair->durations[1]) > SAME_DURATION;
        pair->different = pair->renamed || pair->retimed || pair->lone_channel_count ||
                          pair->gap.distance > d->options.tolerance;
        *measured = true;
    }
    d->diff->different = d->diff->different || pair->different;
    return SINEW_OK;
}

static sinew_status run(differ *d) {
    sinew_diff *diff = d->diff;
    uint32_t *partners[2];
    SNW_TRY(snw_pair_animations(d->models, &d->scratch, partners, d->error));
    SNW_TRY(snw_pair_targets(d->models, &d->scratch, d->partners, d->error));
    SNW_TRY(snw_comparison_create(d->models[0], d->models[1], d->partners[0], &d->scratch, &d->comparison,
                                  d->error));
    d->meshes = snw_compare_meshes(d->models, d->partners, &d->scratch);
    find_node_changes(d);
    const uint32_t counts[2] = {sinew_asset_animation_count(d->models[0]->asset),
                                sinew_asset_animation_count(d->models[1]->asset)};
    sinew_animation_diff *pairs = SNW_NEW(d->result, sinew_animation_diff, (size_t)counts[0] + counts[1]);
    diff->gap = SNW_NO_GAP;
    diff->animations = pairs;
    bool measured = false;
    for (int side = 0; pairs && side < 2; side++) {
        for (uint32_t i = 0; i < counts[side]; i++) {
            if (side == 0 || partners[1][i] == SINEW_NONE) {
                sinew_animation_diff *pair = &pairs[diff->animation_count++];
                pair->animations[side] = i;
                pair->animations[!side] = partners[side][i];
                SNW_TRY(compare_animations(d, pair, &measured));
            }
        }
    }
    if (!measured) {
        SNW_TRY(measure(d, (const sinew_clip_desc[2]){{0}, {0}}, SINEW_NONE, &(sinew_gap){0}));
    }
    diff->different = diff->different || diff->node_change_count || diff->gap.distance > d->options.tolerance;
    SNW_TRY(snw_arena_status(&d->scratch, d->error));
    return snw_arena_status(d->result, d->error);
}

sinew_status snw_diff_models(const snw_model *const models[2], double tolerance, snw_arena *result,
                             sinew_diff *diff, sinew_error *error) {
    differ d = {.models = models,
                .options = {.tolerance = tolerance, .angle = true},
                .result = result,
                .scratch = snw_arena_make(&result->allocator),
                .diff = diff,
                .error = error};
    d.scratch.limit = result->limit;
    const sinew_status status = run(&d);
    snw_arena_free(&d.scratch);
    return status;
}
