/* Loads the file as a game would, so that the review finds all that loading finds. */
#include "io/gltf/import/import.h"
#include "review/motion/stage.h"
#include "review/passes/passes.h"

/* False if the same message was given at the same pointer before. */
static bool remember(snw_reviewer *reviewer, const char *pointer, const char *message) {
    const size_t size = strlen(pointer) + 1 + strlen(message);
    char *key = SNW_NEW(&reviewer->scratch, char, size + 1);
    if (!key) {
        return false;
    }
    stpcpy(stpcpy(key, pointer) + 1, message);
    const uint32_t next = (uint32_t)reviewer->reported.count;
    return snw_map_add(&reviewer->reported, &reviewer->scratch, key, size, next) == next;
}

/* The importer runs some checks again, and repeats an accessor's fault at each attribute that uses it. */
void snw_take_finding(void *user, const snw_finding *finding) {
    snw_reviewer *reviewer = user;
    const bool is_new = remember(reviewer, finding->pointer, finding->message);
    if (!reviewer->described || (is_new && !strstr(finding->message, ", in accessor "))) {
        snw_add_finding(reviewer, finding->rule, snw_format(reviewer, "%s", finding->pointer),
                        snw_format(reviewer, "%s", finding->message));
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
               remember(reviewer, cause.pointer, cause.message)) {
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
