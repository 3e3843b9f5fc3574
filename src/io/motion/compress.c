/* The compressor's public face: it takes a model's shape from an asset, or from the asset's file. */
#include "offline/compress/compress.h"

#include "io/motion/source.h"
#include "runtime/base/error.h"
#include "runtime/base/object.h"

struct sinew_compressor {
    snw_arena arena;
    const sinew_rig *rig;
    snw_loaded loaded;
    snw_compression_model shape;
};

static bool have_same_targets(const sinew_rig *a, const sinew_rig *b) {
    bool same = sinew_rig_node_count(a) == sinew_rig_node_count(b) &&
                sinew_rig_property_count(a) == sinew_rig_property_count(b);
    for (uint32_t i = 0; same && i < sinew_rig_node_count(a); i++) {
        const sinew_node *nodes[] = {sinew_rig_node(a, i), sinew_rig_node(b, i)};
        same = nodes[0]->parent == nodes[1]->parent && nodes[0]->weight_count == nodes[1]->weight_count;
    }
    for (uint32_t i = 0; same && i < sinew_rig_property_count(a); i++) {
        const sinew_property *properties[] = {sinew_rig_property(a, i), sinew_rig_property(b, i)};
        same = properties[0]->type == properties[1]->type && properties[0]->width == properties[1]->width;
    }
    return same;
}

static sinew_status take_shape(sinew_compressor *compressor, const sinew_asset *asset,
                               const sinew_source *source, sinew_error *error) {
    snw_model *model = &compressor->shape.model;
    compressor->rig = sinew_asset_rig(asset);
    SNW_TRY(source ? snw_source_open(source, true, &compressor->loaded, model, error)
                   : snw_model_init(model, &compressor->arena, asset, NULL, error));
    if (!have_same_targets(model->rig, compressor->rig)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "the source has other nodes or properties than the asset");
    }
    return snw_compression_model_finish(&compressor->shape, &compressor->arena) ? SINEW_OK
                                                                                : SNW_OUT_OF_MEMORY(error);
}

sinew_status sinew_compressor_create(const sinew_asset *asset, const sinew_source *source,
                                     sinew_compressor **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(asset, error);
    sinew_compressor *compressor = snw_object_create_from(asset, sizeof *compressor);
    if (!compressor) {
        return SNW_OUT_OF_MEMORY(error);
    }
    const sinew_status status = take_shape(compressor, asset, source, error);
    if (status != SINEW_OK) {
        sinew_compressor_destroy(compressor);
        return status;
    }
    *out = compressor;
    return SINEW_OK;
}

void sinew_compressor_destroy(sinew_compressor *compressor) {
    if (compressor) {
        snw_loaded_free(&compressor->loaded);
        snw_object_release(compressor);
    }
}

sinew_status sinew_clip_compress(const sinew_compressor *compressor, const sinew_clip *clip,
                                 const sinew_compress_options *options, sinew_clip **out, sinew_gap *gap,
                                 sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(compressor, error);
    SNW_REQUIRE(clip, error);
    sinew_compress_options given = options ? *options : (sinew_compress_options){0};
    if (!isfinite(given.tolerance) || given.tolerance < 0) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the tolerance is negative or not finite");
    }
    if (sinew_clip_rig(clip) != compressor->rig) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the clip and the compressor are of different rigs");
    }
    given.tolerance = given.tolerance > 0 ? given.tolerance : SINEW_DEFAULT_TOLERANCE;
    return snw_compress(&compressor->shape, &compressor->arena.allocator, clip, given, out, gap, NULL, error);
}
