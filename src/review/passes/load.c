/* Loads the file as a game would, so that the review finds all that loading finds. */
#include "io/gltf/import/import.h"
#include "review/motion/stage.h"
#include "review/passes/passes.h"

void snw_take_finding(void *user, const snw_finding *finding) {
    snw_reviewer *reviewer = user;
    const char *pointer = snw_format(reviewer, "%s", finding->pointer);
    if (finding->effect >= SNW_EFFECT_SPOIL) {
        snw_map_add(&reviewer->faults, &reviewer->scratch, pointer, strlen(pointer), 0);
    }
    if (finding->is_echo) {
        return;
    }
    snw_review_finding *added =
        snw_add_finding(reviewer, finding->rule, pointer, snw_format(reviewer, "%s", finding->message));
    if (added) {
        added->effect = finding->effect;
    }
    if (finding->rule == SNW_NODE_SKINNED_MESH_PARENT_TRANSFORMS && finding->is_harmless) {
        snw_make_minor(reviewer, added);
    }
}

static void make_stage(snw_reviewer *reviewer) {
    snw_arena *scratch = &reviewer->scratch;
    snw_model *model = SNW_NEW(scratch, snw_model, 1);
    snw_stage *stage = SNW_NEW(scratch, snw_stage, 1);
    if (stage && snw_model_init(model, scratch, reviewer->asset, NULL, NULL) == SINEW_OK &&
        snw_stage_init(stage, model, scratch)) {
        reviewer->stage = stage;
    } else {
        scratch->status = SINEW_ERROR_OUT_OF_MEMORY;
    }
}

const sinew_clip_desc *snw_reviewed_clip(snw_reviewer *reviewer, uint32_t animation) {
    const sinew_clip *clip = reviewer->stage ? sinew_asset_animation(reviewer->asset, animation)->clip : NULL;
    const sinew_clip_desc *tracks = NULL;
    if (clip && sinew_clip_describe(clip, &tracks, NULL) != SINEW_OK) {
        reviewer->scratch.status = SINEW_ERROR_OUT_OF_MEMORY;
    }
    return tracks;
}

void snw_review_loading(snw_reviewer *reviewer) {
    sinew_review *review = reviewer->review;
    sinew_error cause;
    const sinew_status status = snw_import(&reviewer->document, &reviewer->loading, &reviewer->asset, &cause);
    if (status == SINEW_OK) {
        for (uint32_t i = 0; i < review->animation_count; i++) {
            review->animations[i].playable = sinew_asset_animation(reviewer->asset, i)->clip != NULL;
        }
        make_stage(reviewer);
        return;
    }
    review->no_pack = snw_format(reviewer, "sinew cannot play the file: %s.", cause.message);
    if (status == SINEW_ERROR_OUT_OF_MEMORY) {
        reviewer->scratch.status = status;
    } else if (reviewer->document.arena.status == SINEW_OK &&
               (status == SINEW_ERROR_LIMIT ||
                snw_map_find(&reviewer->faults, cause.pointer, strlen(cause.pointer)) == SINEW_NONE)) {
        snw_add_finding(reviewer, status == SINEW_ERROR_LIMIT ? SNW_FILE_TOO_LARGE : SNW_FILE_NOT_LOADABLE,
                        snw_format(reviewer, "%s", cause.pointer), snw_format(reviewer, "%s", cause.message));
    }
}

bool snw_world_matrices(snw_reviewer *reviewer, uint32_t animation, double seconds, float *rows) {
    sinew_scratch *scratch = &reviewer->pose_scratch;
    if (!scratch->memory) {
        scratch->size = sinew_rig_scratch_size(sinew_asset_rig(reviewer->asset));
        scratch->memory = snw_arena_uninitialised(&reviewer->scratch, scratch->size, 1);
    }
    const sinew_clip_time at = {sinew_asset_animation(reviewer->asset, animation)->clip, seconds};
    sinew_output output = {.world.layout = SINEW_MATRIX_3X4_ROWS};
    output.world.data = rows;
    return scratch->memory && sinew_evaluate_clips(&at, 0, 1, &output, *scratch, NULL) == SINEW_OK;
}
