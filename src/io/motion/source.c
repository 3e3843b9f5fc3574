#include "io/motion/source.h"

#include "io/gltf/import/pack_file.h"
#include "io/gltf/read/data.h"
#include "io/gltf/read/primitives.h"
#include "runtime/base/error.h"
#include "runtime/base/values.h"

static const snw_accessor *positions_of(const snw_document *document, const snw_attributes *attributes) {
    const uint32_t index = snw_find_attribute(attributes, "POSITION");
    return index != SINEW_NONE && document->accessors[index].shape == SNW_VEC3 ? &document->accessors[index]
                                                                               : NULL;
}

/* The accessor's `min` and then its `max`, with 0 for what it does not declare. */
static float *declared_bounds(snw_arena *arena, const snw_accessor *accessor) {
    const bool is_signed = accessor->component == SNW_I8 || accessor->component == SNW_I16;
    const int bits = 8 * (int)snw_component_size(accessor->component) - is_signed;
    const double unit =
        accessor->normalized && accessor->component != SNW_F32 && bits ? ldexp(1, bits) - 1 : 1;
    float *bounds = SNW_NEW(arena, float, 6);
    for (size_t end = 0; bounds && end < 2; end++) {
        snw_json_cursor item = snw_json_items(end ? accessor->max : accessor->min);
        for (size_t c = 0; c < 3 && snw_json_next_item(&item); c++) {
            bounds[3 * end + c] = (float)snw_within_floats(snw_json_number(item.value) / unit);
        }
    }
    return bounds;
}

/* Two vertices at the corners of the declared box, which each morph target moves by the most that it
 * declares. */
static sinew_primitive declared_primitive(snw_document *document, const snw_primitive *primitive,
                                          uint32_t target_count) {
    const snw_accessor *positions = positions_of(document, &primitive->attributes);
    sinew_morph_target *targets = SNW_NEW(&document->arena, sinew_morph_target, target_count);
    for (uint32_t i = 0; targets && i < target_count && i < primitive->target_count; i++) {
        const snw_accessor *accessor = positions_of(document, &primitive->targets[i]);
        float *offsets = accessor ? declared_bounds(&document->arena, accessor) : NULL;
        for (size_t c = 0; offsets && c < 3; c++) {
            offsets[c] = fmaxf(fabsf(offsets[c]), fabsf(offsets[3 + c]));
        }
        targets[i].positions = offsets;
    }
    return (sinew_primitive){.vertex_count = positions ? 2 : 0,
                             .targets = targets,
                             .positions = positions ? declared_bounds(&document->arena, positions) : NULL};
}

/* NULL if the asset has the mesh's vertices. Those of an accessor with no data may be in an unknown
 * extension. */
static const sinew_mesh_desc *stand_in(snw_document *document, const sinew_mesh *imported, uint32_t index) {
    const snw_primitives primitives = snw_mesh_primitives(document, index);
    bool is_read = !sinew_mesh_describe(imported)->fault;
    for (uint32_t i = 0; i < primitives.count; i++) {
        const snw_accessor *positions = positions_of(document, &primitives.items[i].attributes);
        is_read = is_read &&
                  (!positions || snw_is_stored(positions) || primitives.items[i].draco_view != SINEW_NONE);
    }
    sinew_primitive *declared = is_read ? NULL : SNW_NEW(&document->arena, sinew_primitive, primitives.count);
    const sinew_mesh_desc mesh = {.primitives = declared,
                                  .primitive_count = primitives.count,
                                  .target_count = document->meshes[index].target_count,
                                  .fault = "only its bounds are known"};
    for (uint32_t i = 0; declared && i < primitives.count; i++) {
        declared[i] = declared_primitive(document, &primitives.items[i], mesh.target_count);
    }
    return declared ? SNW_COPY(&document->arena, sinew_mesh_desc, &mesh, 1) : NULL;
}

static sinew_status open_source(const sinew_source *source, bool takes_pack, bool reads_images,
                                snw_loaded *loaded, snw_model *model, sinew_error *error) {
    if (!source) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the source is NULL");
    }
    sinew_load_options options = source->load ? *source->load : (sinew_load_options){0};
    options.skip_meshes = false;
    options.skip_images |= !reads_images;
    const snw_bytes input = {source->data, source->size};
    snw_document *document = &loaded->document;
    const sinew_mesh_desc **stand_ins = NULL;
    if (takes_pack && snw_is_pack(source->path, input)) {
        SNW_TRY(snw_check_load_options(&options, error));
        loaded->options = options;
        snw_document_init(document, &loaded->options, (snw_sink){0});
        SNW_TRY(snw_pack_open(source->path, input, &options, &loaded->asset, error));
    } else {
        SNW_TRY(snw_load(loaded, source->path, input, &options, error));
        stand_ins = SNW_NEW(&document->arena, const sinew_mesh_desc *, document->counts[SNW_MESHES]);
        for (uint32_t i = 0; stand_ins && i < document->counts[SNW_MESHES]; i++) {
            stand_ins[i] = stand_in(document, sinew_asset_mesh(loaded->asset, i), i);
        }
        SNW_TRY(snw_document_status(document, error));
    }
    return snw_model_init(model, &document->arena, loaded->asset, stand_ins, error);
}

sinew_status snw_source_open(const sinew_source *source, bool takes_pack, snw_loaded *loaded,
                             snw_model *model, sinew_error *error) {
    return open_source(source, takes_pack, false, loaded, model, error);
}

sinew_status snw_source_open_with_images(const sinew_source *source, snw_loaded *loaded, snw_model *model,
                                         sinew_error *error) {
    return open_source(source, true, true, loaded, model, error);
}
