/* Bakes each clip of a glTF, and writes the file with the new keys in place of the old. */
#include "offline/fit/bake.h"

#include "io/gltf/write/animations.h"
#include "io/motion/source.h"
#include "runtime/base/error.h"

typedef struct owned_bake {
    snw_arena arena;
    sinew_bake bake;
} owned_bake;

typedef struct baker {
    snw_loaded loaded;
    snw_model model;
    sinew_bake_options options;
    snw_baker clips;
    owned_bake *owned;
    sinew_error *error;
} baker;

/* A clip has a track for each channel that has a target. */
static void list_channels(const baker *b, const snw_animation *animation, const sinew_track *before,
                          const sinew_track *after, snw_new_channel *channels) {
    sinew_bake *bake = &b->owned->bake;
    for (uint32_t i = 0, track = 0; i < animation->channel_count;
         track += animation->channels[i++].has_target) {
        channels[i].source = i;
        if (animation->channels[i].has_target && before[track].interpolation != after[track].interpolation) {
            channels[i].track = &after[track];
            bake->baked_count++;
            bake->unbaked_count--;
            bake->keys_before += before[track].key_count;
            bake->keys_after += after[track].key_count;
        }
    }
}

static sinew_status bake_animation(baker *b, uint32_t index, snw_new_animation *out) {
    snw_document *document = &b->loaded.document;
    const snw_animation *animation = &document->animations[index];
    uint32_t cubic_count = 0;
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const uint32_t sampler = animation->channels[i].sampler;
        cubic_count += sampler < animation->sampler_count &&
                       animation->samplers[sampler].interpolation == SINEW_INTERPOLATION_CUBICSPLINE;
    }
    b->owned->bake.unbaked_count += cubic_count;
    *out = (snw_new_animation){.source = index};
    const sinew_clip *clip = sinew_asset_animation(b->loaded.asset, index)->clip;
    if (!clip || !cubic_count) {
        return SINEW_OK;
    }
    const sinew_clip_desc *before;
    sinew_clip_desc after;
    sinew_gap gap;
    SNW_TRY(sinew_clip_describe(clip, &before, b->error));
    SNW_TRY(snw_bake_tracks(&b->clips, before, &after, &gap, b->error));
    gap.animation = index;
    snw_gap_merge(&b->owned->bake.gap, &gap);
    snw_new_channel *channels = SNW_NEW(&document->arena, snw_new_channel, animation->channel_count);
    if (!channels) {
        return snw_document_failure(document, b->error);
    }
    list_channels(b, animation, before->tracks, after.tracks, channels);
    out->channels = channels;
    out->channel_count = animation->channel_count;
    return SINEW_OK;
}

static sinew_status run(baker *b, const sinew_source *source, const sinew_writer *writer) {
    snw_document *document = &b->loaded.document;
    SNW_TRY(snw_source_open(source, false, &b->loaded, &b->model, b->error));
    SNW_TRY(snw_baker_init(&b->clips, &b->model, b->options, &document->arena, b->error));
    const uint32_t count = document->counts[SNW_ANIMATIONS];
    snw_new_animation *animations = SNW_NEW(&document->arena, snw_new_animation, count);
    if (!animations) {
        return snw_document_failure(document, b->error);
    }
    b->owned = snw_arena_object(b->loaded.options.allocator, sizeof *b->owned);
    if (!b->owned) {
        return SNW_OUT_OF_MEMORY(b->error);
    }
    b->owned->bake.gap = SNW_NO_GAP;
    for (uint32_t i = 0; i < count; i++) {
        SNW_TRY(bake_animation(b, i, &animations[i]));
    }
    snw_gap_name(&b->owned->bake.gap, &b->owned->arena, b->loaded.asset);
    SNW_TRY(snw_arena_status(&b->owned->arena, b->error));
    return snw_write_with_animations(&b->loaded, animations, count, !b->options.json, writer, b->error);
}

static sinew_status check_options(sinew_bake_options *options, sinew_error *error) {
    if (!isfinite(options->tolerance) || !isfinite(options->fps) || options->tolerance < 0 ||
        options->fps < 0) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "the tolerance and the rate must be finite and not negative");
    }
    if (options->tolerance > 0 && options->fps > 0) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "give a tolerance or a rate, not both");
    }
    options->tolerance = options->tolerance > 0 ? options->tolerance : SINEW_DEFAULT_TOLERANCE;
    return SINEW_OK;
}

sinew_status sinew_bake_create(const sinew_source *source, const sinew_bake_options *options,
                               sinew_writer writer, sinew_bake **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    if (!writer.write) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "there is no writer");
    }
    baker b = {.options = options ? *options : (sinew_bake_options){0}, .error = error};
    SNW_TRY(check_options(&b.options, error));
    const sinew_status status = run(&b, source, &writer);
    snw_loaded_free(&b.loaded);
    *out = b.owned && snw_arena_finish(b.owned, status) ? &b.owned->bake : NULL;
    return status;
}

void sinew_bake_destroy(sinew_bake *bake) {
    if (bake) {
        snw_arena_free((snw_arena *)((char *)bake - offsetof(owned_bake, bake)));
    }
}
