/* Flattens each clip of a glTF, and writes the file with the new keys in place of the old. */
#include "io/gltf/write/keys.h"
#include "offline/fit/flatten.h"
#include "offline/measure/source.h"

typedef struct owned_bake {
    snw_arena arena;
    sinew_bake bake;
} owned_bake;

typedef struct baker {
    snw_loaded loaded;
    snw_body bodies[2];
    sinew_bake_options options;
    snw_arena scratch;
    snw_flattener flattener;
    snw_new_keys *keys;
    size_t key_capacity;
    owned_bake *owned;
    sinew_error *error;
} baker;

/* A clip has a track for each channel that has a target. */
static void take_keys(baker *b, uint32_t index, const sinew_clip *before, const sinew_clip *after) {
    snw_arena *arena = &b->loaded.document.arena;
    const snw_animation *animation = &b->loaded.document.animations[index];
    sinew_bake *bake = &b->owned->bake;
    for (uint32_t channel = 0, track = 0; channel < animation->channel_count; channel++) {
        if (!animation->channels[channel].has_target) {
            continue;
        }
        const sinew_track *old = sinew_clip_track(before, track);
        const sinew_track *made = sinew_clip_track(after, track++);
        if (old->interpolation == made->interpolation) {
            continue;
        }
        b->keys = snw_arena_grow(arena, b->keys, bake->baked_count, &b->key_capacity, sizeof *b->keys);
        if (!b->keys) {
            return;
        }
        const size_t floats = (size_t)made->key_count * made->width;
        b->keys[bake->baked_count++] = (snw_new_keys){index,
                                                      channel,
                                                      made->key_count,
                                                      floats,
                                                      SNW_COPY(arena, float, made->times, made->key_count),
                                                      SNW_COPY(arena, float, made->values, floats)};
        bake->unbaked_count--;
        bake->keys_before += old->key_count;
        bake->keys_after += made->key_count;
    }
}

static sinew_status bake_animation(baker *b, uint32_t index) {
    snw_document *document = &b->loaded.document;
    const snw_animation *animation = &document->animations[index];
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const uint32_t sampler = animation->channels[i].sampler;
        b->owned->bake.unbaked_count +=
            sampler < animation->sampler_count &&
            animation->samplers[sampler].interpolation == SINEW_INTERPOLATION_CUBICSPLINE;
    }
    const sinew_clip *clip = sinew_asset_animation(b->loaded.asset, index)->clip;
    bool has_curve = false;
    for (uint32_t i = 0; clip && i < sinew_clip_track_count(clip); i++) {
        has_curve = has_curve || snw_is_curve(b->bodies->rig, sinew_clip_track(clip, i));
    }
    if (has_curve) {
        sinew_clip *flat = NULL;
        sinew_gap gap = SNW_NO_GAP;
        SNW_TRY(snw_flatten(&b->flattener, clip, &flat, &gap));
        gap.animation = index;
        snw_gap_merge(&b->owned->bake.gap, &gap);
        take_keys(b, index, clip, flat);
        sinew_clip_destroy(flat);
    }
    return snw_document_status(document, b->error);
}

static sinew_status run(baker *b, const sinew_source *source, const sinew_writer *writer) {
    snw_document *document = &b->loaded.document;
    SNW_TRY(snw_source_open(source, false, &b->loaded, &b->bodies[0], b->error));
    SNW_TRY(snw_body_init(&b->bodies[1], &document->arena, b->bodies->rig, b->bodies->extents, b->error));
    b->scratch = snw_arena_make(b->loaded.options.allocator);
    b->scratch.limit = document->arena.limit;
    SNW_TRY(snw_flattener_init(&b->flattener, b->bodies, &b->options, &b->scratch, b->error));
    b->owned = snw_arena_object(b->loaded.options.allocator, sizeof *b->owned);
    if (!b->owned) {
        return SNW_OUT_OF_MEMORY(b->error);
    }
    sinew_bake *bake = &b->owned->bake;
    bake->gap = SNW_NO_GAP;
    for (uint32_t i = 0; i < document->counts[SNW_ANIMATIONS]; i++) {
        SNW_TRY(bake_animation(b, i));
    }
    snw_gap_name(&bake->gap, &b->owned->arena, b->loaded.asset);
    SNW_TRY(snw_arena_status(&b->owned->arena, b->error));
    return snw_write_with_keys(&b->loaded, b->keys, bake->baked_count, !b->options.json, writer, b->error);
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
    snw_arena_free(&b.scratch);
    snw_loaded_free(&b.loaded);
    *out = b.owned && snw_arena_finish(b.owned, status) ? &b.owned->bake : NULL;
    return status;
}

void sinew_bake_destroy(sinew_bake *bake) {
    if (bake) {
        snw_arena_free((snw_arena *)((char *)bake - offsetof(owned_bake, bake)));
    }
}
