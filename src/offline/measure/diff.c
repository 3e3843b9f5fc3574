/* Pairs the animations, nodes and channels of two assets, and measures each pair of animations. */
#include "offline/measure/compare.h"
#include "offline/measure/source.h"
#include "sinew/target.h"

typedef struct owned_diff {
    snw_arena arena;
    sinew_diff diff;
} owned_diff;

typedef struct differ {
    const sinew_asset *assets[2];
    snw_body bodies[2];
    snw_arena *result;
    snw_arena scratch;
    uint32_t *partners; /* For each part of the first body. */
    snw_comparer comparer;
    sinew_error *error;
} differ;

static sinew_status pair_parts(differ *d, sinew_diff *diff) {
    const snw_body *bodies = d->bodies;
    d->partners = SNW_NEW(&d->scratch, uint32_t, bodies[0].part_count);
    if (!d->partners) {
        return snw_arena_failure(&d->scratch, d->error);
    }
    SNW_TRY(sinew_rig_match(bodies[0].rig, bodies[1].rig, NULL, d->partners,
                            d->partners + bodies[0].node_count, d->error));
    uint32_t paired = 0;
    for (uint32_t i = 0; i < bodies[0].part_count; i++) {
        if (d->partners[i] != SINEW_NONE && i < bodies[0].node_count) {
            paired++;
        } else if (d->partners[i] != SINEW_NONE) {
            d->partners[i] += bodies[1].node_count;
        }
    }
    for (int side = 0; side < 2; side++) {
        diff->lone_node_counts[side] =
            bodies[side].node_count > paired ? bodies[side].node_count - paired : 0;
    }
    return snw_comparer_init(&d->comparer, d->bodies, d->partners, &d->scratch, d->error);
}

/* Fills in `animations`. `pairs` has room for those of both assets. */
static uint32_t pair_animations(differ *d, sinew_animation_diff *pairs) {
    const uint32_t counts[2] = {sinew_asset_animation_count(d->assets[0]),
                                sinew_asset_animation_count(d->assets[1])};
    snw_map names[2] = {{0}, {0}};
    bool *repeated[2] = {SNW_NEW(&d->scratch, bool, counts[0]), SNW_NEW(&d->scratch, bool, counts[1])};
    bool *taken = SNW_NEW(&d->scratch, bool, counts[1]);
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 0; taken && i < counts[side]; i++) {
            const char *name = sinew_asset_animation(d->assets[side], i)->name;
            const uint32_t first = snw_map_add(&names[side], &d->scratch, name, strlen(name), i);
            if (first != SINEW_NONE && (first != i || !*name)) {
                repeated[side][first] = repeated[side][i] = true;
            }
        }
    }
    if (!taken || d->scratch.status != SINEW_OK) {
        return 0;
    }
    for (uint32_t i = 0; i < counts[0]; i++) {
        const char *name = sinew_asset_animation(d->assets[0], i)->name;
        const uint32_t other = repeated[0][i] ? SINEW_NONE : snw_map_find(&names[1], name, strlen(name));
        pairs[i] = (sinew_animation_diff){.animations = {i, SINEW_NONE}};
        if (other != SINEW_NONE && !repeated[1][other]) {
            pairs[i].animations[1] = other;
            taken[other] = true;
        }
    }
    uint32_t count = counts[0];
    for (uint32_t i = 0; i < counts[1]; i++) {
        if (!taken[i] && i < counts[0] && pairs[i].animations[1] == SINEW_NONE) {
            pairs[i].animations[1] = i;
        } else if (!taken[i]) {
            pairs[count++] = (sinew_animation_diff){.animations = {SINEW_NONE, i}};
        }
    }
    return count;
}

static sinew_lone_channel describe_channel(const differ *d, int side, const sinew_track *track) {
    const sinew_rig *rig = d->bodies[side].rig;
    sinew_lone_channel channel = {.added = side == 1, .path = track->path, .node = track->node};
    if (track->path == SINEW_PATH_PROPERTY) {
        channel.node = sinew_rig_property(rig, track->index)->node;
        channel.property = snw_arena_string(d->result, sinew_rig_property(rig, track->index)->path);
    } else if (track->path == SINEW_PATH_ONE_WEIGHT) {
        channel.index = track->index;
    }
    if (channel.node != SINEW_NONE) {
        channel.node_name = snw_arena_string(d->result, sinew_rig_node(rig, channel.node)->name);
    }
    return channel;
}

static void find_lone_channels(differ *d, const sinew_clip *const clips[2], sinew_animation_diff *pair) {
    typedef struct target { /* In the second body. */
        uint32_t part, path, weight;
    } target;
    snw_map driven[2] = {{0}, {0}};
    target *targets[2];
    for (int side = 0; side < 2; side++) {
        targets[side] = SNW_NEW(&d->scratch, target, sinew_clip_track_count(clips[side]));
        if (!targets[side]) {
            return;
        }
        for (uint32_t i = 0; i < sinew_clip_track_count(clips[side]); i++) {
            const sinew_track *track = sinew_clip_track(clips[side], i);
            const uint32_t part = snw_body_part_of(&d->bodies[side], track);
            targets[side][i] = (target){side ? part : d->partners[part], track->path,
                                        track->path == SINEW_PATH_ONE_WEIGHT ? track->index : 0};
            snw_map_add(&driven[side], &d->scratch, &targets[side][i], sizeof(target), i);
        }
    }
    sinew_lone_channel *lone = NULL;
    size_t capacity = 0;
    for (int side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < sinew_clip_track_count(clips[side]); i++) {
            if (snw_map_find(&driven[!side], &targets[side][i], sizeof(target)) != SINEW_NONE) {
                continue;
            }
            pair->lone_channels = lone =
                snw_arena_grow(d->result, lone, pair->lone_channel_count, &capacity, sizeof *lone);
            if (!lone) {
                return;
            }
            lone[pair->lone_channel_count++] = describe_channel(d, side, sinew_clip_track(clips[side], i));
        }
    }
}

static sinew_status measure(differ *d, const sinew_clip *const clips[2], uint32_t animation, sinew_gap *gap) {
    SNW_TRY(snw_compare(&d->comparer, clips, gap, d->error));
    gap->animation = gap->distance > 0 ? animation : SINEW_NONE;
    snw_gap_name(gap, d->result, d->assets[0]);
    return SINEW_OK;
}

static sinew_status diff_assets(differ *d, sinew_diff *diff) {
    SNW_TRY(pair_parts(d, diff));
    const size_t most =
        (size_t)sinew_asset_animation_count(d->assets[0]) + sinew_asset_animation_count(d->assets[1]);
    sinew_animation_diff *pairs = SNW_NEW(d->result, sinew_animation_diff, most);
    diff->gap = SNW_NO_GAP;
    diff->animations = pairs;
    diff->animation_count = pairs ? pair_animations(d, pairs) : 0;
    bool measured = false;
    for (uint32_t i = 0; i < diff->animation_count; i++) {
        sinew_animation_diff *pair = &pairs[i];
        const sinew_clip *clips[2] = {NULL, NULL};
        for (int side = 0; side < 2; side++) {
            const sinew_animation *animation = sinew_asset_animation(d->assets[side], pair->animations[side]);
            if (animation) {
                clips[side] = animation->clip;
                pair->names[side] = snw_arena_string(d->result, animation->name);
                pair->unavailable[side] = !animation->clip;
                pair->durations[side] = animation->clip ? sinew_clip_duration(animation->clip) : 0;
            }
        }
        pair->gap = SNW_NO_GAP;
        if (clips[0] && clips[1]) {
            find_lone_channels(d, clips, pair);
            SNW_TRY(measure(d, clips, i, &pair->gap));
            snw_gap_merge(&diff->gap, &pair->gap);
            measured = true;
        }
    }
    if (!measured) {
        SNW_TRY(measure(d, (const sinew_clip *const[]){NULL, NULL}, SINEW_NONE, &diff->gap));
    }
    SNW_TRY(snw_arena_status(&d->scratch, d->error));
    return snw_arena_status(d->result, d->error);
}

/* With two inputs, a refusal must say whose it is. */
static sinew_status open_side(differ *d, int side, const sinew_source *source, snw_loaded *loaded) {
    sinew_error cause = {0};
    const sinew_status status = snw_source_open(source, true, loaded, &d->bodies[side], &cause);
    if (status != SINEW_OK) {
        const char *place = side ? "the second model" : "the first model";
        snw_error_set(d->error, status, "%s: %s", source && source->path ? source->path : place,
                      cause.message);
        snw_error_point(d->error, "%s", cause.pointer);
    }
    d->assets[side] = loaded->asset;
    return status;
}

static sinew_status diff_opened(differ *d, const sinew_allocator *allocator, sinew_diff **out) {
    owned_diff *owned = snw_arena_object(allocator, sizeof *owned);
    if (!owned) {
        return SNW_OUT_OF_MEMORY(d->error);
    }
    d->result = &owned->arena;
    d->scratch = snw_arena_make(allocator);
    const sinew_status status = diff_assets(d, &owned->diff);
    snw_arena_free(&d->scratch);
    *out = snw_arena_finish(owned, status) ? &owned->diff : NULL;
    return status;
}

sinew_status sinew_diff_create(const sinew_source *first, const sinew_source *second, sinew_diff **out,
                               sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    snw_loaded loaded[2] = {0};
    differ d = {.error = error};
    sinew_status status = open_side(&d, 0, first, &loaded[0]);
    status = status == SINEW_OK ? open_side(&d, 1, second, &loaded[1]) : status;
    status = status == SINEW_OK ? diff_opened(&d, loaded[0].options.allocator, out) : status;
    snw_loaded_free(&loaded[0]);
    snw_loaded_free(&loaded[1]);
    return status;
}

void sinew_diff_destroy(sinew_diff *diff) {
    if (diff) {
        snw_arena_free((snw_arena *)((char *)diff - offsetof(owned_diff, diff)));
    }
}
