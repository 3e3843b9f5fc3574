/* Proposes a level of detail. From the roots down, a node rests, with all below it, if every clip allows
 * that. The distance is the largest over the nodes, so each such branch is measured by itself. */
#include "offline/measure/distance.h"
#include "runtime/base/error.h"
#include "runtime/base/object.h"

typedef struct proposer {
    snw_model model;
    snw_comparison *comparison;
    double tolerance;
    const sinew_clip_desc **clips;
    uint32_t clip_count;
    uint32_t *entries, *sizes; /* By node: its number depth first, and the nodes in its branch. */
    sinew_track *tracks[2];    /* Room for any clip's. */
    sinew_error *error;
} proposer;

static bool is_in_branch(const proposer *all, uint32_t node, uint32_t top) {
    return all->entries[node] - all->entries[top] < all->sizes[top];
}

static void number_nodes(const proposer *all) {
    const snw_model *model = &all->model;
    for (uint32_t i = model->node_count; i-- > 0;) {
        const uint32_t node = model->order[i];
        all->sizes[node]++;
        if (model->parents[node] != SINEW_NONE) {
            all->sizes[model->parents[node]] += all->sizes[node];
        }
    }
    for (uint32_t i = 0; i <= model->node_count; i++) {
        const uint32_t parent = i ? model->order[i - 1] : model->node_count;
        uint32_t next = i ? all->entries[parent] + 1 : 0;
        for (uint32_t child = model->first_child[parent]; child != SINEW_NONE;
             child = model->next_sibling[child]) {
            all->entries[child] = next;
            next += all->sizes[child];
        }
    }
}

/* Only the ancestors' tracks and morph weights bear on a branch, so the others are left out of both sides. */
static sinew_status clip_allows(const proposer *all, const sinew_clip_desc *clip, uint32_t top,
                                bool *allows) {
    sinew_clip_desc sides[2] = {{.tracks = all->tracks[0]}, {.tracks = all->tracks[1]}};
    for (const sinew_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        const bool is_transform = track->path <= SINEW_PATH_SCALE;
        const bool rests = is_transform && is_in_branch(all, track->node, top);
        const bool bears =
            is_transform ? is_in_branch(all, top, track->node) : track->path != SINEW_PATH_PROPERTY;
        if (rests || bears) {
            all->tracks[0][sides[0].track_count++] = *track;
        }
        if (!rests && bears) {
            all->tracks[1][sides[1].track_count++] = *track;
        }
    }
    sinew_gap gap = {0};
    const snw_measure_options options = {
        .tolerance = all->tolerance, .only_verdict = true, .may_give_up = true};
    if (sides[0].track_count > sides[1].track_count) {
        SNW_TRY(snw_measure(all->comparison, sides, sides + 1, &options, &gap, all->error));
    }
    *allows = gap.bound <= all->tolerance;
    return SINEW_OK;
}

static sinew_status may_rest(proposer *all, uint32_t top, bool *may) {
    *may = true;
    for (uint32_t i = 0; *may && i < all->clip_count; i++) {
        const sinew_clip_desc *clip = all->clips[i];
        SNW_TRY(clip_allows(all, clip, top, may));
        if (!*may) { /* It is likely to refuse the next node too. */
            all->clips[i] = all->clips[0];
            all->clips[0] = clip;
        }
    }
    return SINEW_OK;
}

static sinew_status list_clips(proposer *all, const sinew_asset *asset, const sinew_detail_options *options,
                               snw_arena *arena) {
    const uint32_t count = options->clips ? options->clip_count : sinew_asset_animation_count(asset);
    all->clips = SNW_NEW(arena, const sinew_clip_desc *, count);
    uint32_t most_tracks = 0;
    for (uint32_t i = 0; all->clips && i < count; i++) {
        const sinew_clip *clip = options->clips ? options->clips[i] : sinew_asset_animation(asset, i)->clip;
        if (options->clips && sinew_clip_rig(clip) != sinew_asset_rig(asset)) {
            return SNW_FAIL(all->error, SINEW_ERROR_ARGUMENT, "clip %u is %s", i,
                            clip ? "of another rig" : "NULL");
        }
        SNW_TRY(clip ? sinew_clip_describe(clip, &all->clips[all->clip_count++], all->error) : SINEW_OK);
        most_tracks = sinew_clip_track_count(clip) > most_tracks ? sinew_clip_track_count(clip) : most_tracks;
    }
    all->tracks[0] = SNW_NEW(arena, sinew_track, most_tracks);
    all->tracks[1] = SNW_NEW(arena, sinew_track, most_tracks);
    return snw_arena_status(arena, all->error);
}

static sinew_status propose(const sinew_asset *asset, const sinew_detail_options *options, snw_arena *arena,
                            sinew_detail **out, sinew_error *error) {
    proposer all = {.tolerance = options->tolerance, .error = error};
    const snw_model *model = &all.model;
    SNW_TRY(list_clips(&all, asset, options, arena));
    SNW_TRY(snw_model_init(&all.model, arena, asset, NULL, error));
    SNW_TRY(snw_comparison_create(model, model, NULL, arena, &all.comparison, error));
    all.entries = SNW_NEW(arena, uint32_t, model->node_count);
    all.sizes = SNW_NEW(arena, uint32_t, model->node_count);
    uint32_t *resting = SNW_NEW(arena, uint32_t, model->node_count);
    bool *rests = SNW_NEW(arena, bool, model->node_count);
    if (!all.entries || !all.sizes || !resting || !rests) {
        return snw_arena_failure(arena, error);
    }
    number_nodes(&all);
    sinew_detail_desc desc = {.skin = options->skin ? options->skin : sinew_asset_skin(asset, 0),
                              .resting = resting,
                              .interval = options->interval};
    for (uint32_t i = 0; i < model->node_count; i++) {
        const uint32_t node = model->order[i];
        rests[node] = model->parents[node] != SINEW_NONE && rests[model->parents[node]];
        SNW_TRY(rests[node] ? SINEW_OK : may_rest(&all, node, &rests[node]));
        if (rests[node]) {
            resting[desc.resting_count++] = node;
        }
    }
    return sinew_detail_create(model->rig, &desc, out, error);
}

sinew_status sinew_detail_propose(const sinew_asset *asset, const sinew_detail_options *options,
                                  sinew_detail **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(asset, error);
    SNW_REQUIRE(options, error);
    SNW_REQUIRE_ARRAY(options->clips, options->clip_count, error);
    if (!(options->tolerance > 0 && isfinite(options->tolerance))) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the tolerance must be above 0 and finite");
    }
    snw_arena *arena = snw_object_create_from(asset, sizeof *arena); /* It has the asset's allocator. */
    const sinew_status status = arena ? propose(asset, options, arena, out, error) : SNW_OUT_OF_MEMORY(error);
    snw_object_release(arena);
    return status;
}
