/* Stores what a page needs to show the motion: the keys of each valid channel, and a pack of the model. */
#include "review/passes/curve.h"
#include "review/passes/page_pack.h"
#include "sinew/pack.h"

/* Of the keys, and again of the pack. A browser holds the page as one string, which has a limit. */
enum {
    MOST_MEGABYTES = 100,
    MOST_BYTES = MOST_MEGABYTES * 1000 * 1000
};

typedef struct float_store {
    snw_reviewer *reviewer;
    snw_map contents;
    uint32_t *offsets; /* For each accessor: where its floats start, plus one. 0 if they are not stored. */
} float_store;

/* Exporters repeat times and held values, so equal runs are stored once. SINEW_NONE if there is no room. */
static uint32_t store_floats(float_store *store, uint32_t accessor, const float *floats, size_t count) {
    snw_text *stored = &store->reviewer->review->floats;
    if (!store->offsets[accessor] && count <= (MOST_BYTES - stored->size) / sizeof(float)) {
        const uint32_t end = (uint32_t)(stored->size / sizeof(float));
        const uint32_t offset =
            snw_map_add(&store->contents, &store->reviewer->scratch, floats, count * sizeof(float), end);
        if (offset == end) {
            snw_text_bytes(stored, floats, count * sizeof(float));
        }
        store->offsets[accessor] = offset + 1;
    }
    return store->offsets[accessor] - 1;
}

static void store_curves(snw_reviewer *reviewer) {
    const sinew_review *review = reviewer->review;
    float_store store = {
        reviewer, {0}, SNW_NEW(&reviewer->scratch, uint32_t, reviewer->document.counts[SNW_ACCESSORS])};
    for (uint32_t a = 0; store.offsets && a < review->animation_count; a++) {
        for (uint32_t c = 0; c < review->animations[a].channel_count; c++) {
            snw_channel_info *info = &review->animations[a].channels[c];
            snw_curve curve;
            if (!snw_curve_of(&reviewer->document, a, c, &curve)) {
                continue;
            }
            const size_t per_key = curve.width * (curve.mode == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1);
            const uint32_t times =
                store_floats(&store, info->times.declared.accessor, curve.times, curve.keys);
            const uint32_t values =
                store_floats(&store, info->values.declared.accessor, curve.values, curve.keys * per_key);
            if (times != SINEW_NONE && values != SINEW_NONE) {
                info->plot = (snw_plot_keys){times, values, (uint32_t)curve.keys, (uint32_t)curve.width,
                                             curve.is_rotation};
            }
        }
    }
}

static bool add_to_pack(void *user, const char *bytes, size_t size) {
    snw_text *pack = user;
    if (size > MOST_BYTES - pack->size) {
        return false;
    }
    snw_text_bytes(pack, bytes, size);
    return pack->status == SINEW_OK;
}

sinew_status snw_pack_for_page(const sinew_asset *asset, snw_text *pack, sinew_error *why_not,
                               sinew_error *error) {
    const sinew_writer writer = {add_to_pack, pack};
    sinew_error cause;
    sinew_status status = sinew_pack_save(asset, NULL, writer, &cause);
    if (status == SINEW_ERROR_IO && sinew_asset_image_count(asset)) {
        snw_text_clear(pack);
        status = sinew_pack_save(asset, &(sinew_pack_contents){.skip_images = true}, writer, &cause);
    }
    if (status == SINEW_ERROR_OUT_OF_MEMORY || pack->status != SINEW_OK) {
        return SNW_OUT_OF_MEMORY(error);
    }
    if (status == SINEW_ERROR_IO) {
        snw_error_set(why_not, status, "The model is over %d MB, which is too large for a page.",
                      MOST_MEGABYTES);
    } else if (status != SINEW_OK) {
        snw_error_set(why_not, status, "The model cannot be packed: %s.", cause.message);
    }
    if (status != SINEW_OK) {
        snw_text_free(pack);
    }
    return SINEW_OK;
}

static sinew_status store_pack(snw_reviewer *reviewer, sinew_error *error) {
    sinew_review *review = reviewer->review;
    sinew_error why_not = {0};
    SNW_TRY(snw_pack_for_page(reviewer->asset, &review->pack, &why_not, error));
    review->no_pack = *why_not.message ? snw_format(reviewer, "%s", why_not.message) : NULL;
    return snw_arena_status(&review->arena, error);
}

sinew_status snw_store_page_data(snw_reviewer *reviewer, sinew_error *error) {
    if (!reviewer->described) {
        reviewer->review->no_pack = "The file cannot be read; the findings say why.";
        return SINEW_OK;
    }
    store_curves(reviewer);
    SNW_TRY(snw_text_flush(&reviewer->review->floats, error));
    SNW_TRY(snw_arena_status(&reviewer->scratch, error));
    return reviewer->asset ? store_pack(reviewer, error) : snw_arena_status(&reviewer->review->arena, error);
}
