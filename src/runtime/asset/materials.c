/* An asset's materials and images. */
#include "runtime/asset/asset.h"
#include "runtime/base/error.h"

#include <string.h>

sinew_status snw_check_materials(const sinew_asset_desc *desc, sinew_error *error) {
    SNW_REQUIRE_ARRAY(desc->materials, desc->material_count, error);
    SNW_REQUIRE_ARRAY(desc->images, desc->image_count, error);
    for (uint32_t i = 0; i < desc->material_count; i++) {
        const sinew_material *material = &desc->materials[i];
        if (material->image != SINEW_NONE && material->image >= desc->image_count) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "material %u has image %u, which does not exist", i,
                            material->image);
        }
        if ((unsigned)material->alpha_mode > SINEW_ALPHA_BLEND ||
            (unsigned)material->wrap[0] > SINEW_WRAP_MIRROR ||
            (unsigned)material->wrap[1] > SINEW_WRAP_MIRROR) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "material %u has an unknown alpha or wrap mode", i);
        }
    }
    for (uint32_t i = 0; i < desc->image_count; i++) {
        if (desc->images[i].size && !desc->images[i].bytes) {
            return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the bytes of image %u are NULL", i);
        }
    }
    return SINEW_OK;
}

void snw_copy_materials(sinew_asset *asset) {
    snw_arena *arena = &asset->arena;
    sinew_asset_desc *parts = &asset->parts;
    sinew_material *materials = SNW_COPY(arena, sinew_material, parts->materials, parts->material_count);
    sinew_image *images = SNW_COPY(arena, sinew_image, parts->images, parts->image_count);
    for (uint32_t i = 0; materials && i < parts->material_count; i++) {
        materials[i].name = snw_arena_string(arena, materials[i].name);
    }
    for (uint32_t i = 0; images && i < parts->image_count; i++) {
        sinew_image *image = &images[i];
        image->mime_type = snw_arena_string(arena, image->mime_type);
        image->bytes = image->size ? snw_arena_copy(arena, image->bytes, image->size, 1) : NULL;
        image->fault = image->fault ? snw_arena_string(arena, image->fault) : NULL;
    }
    parts->materials = materials;
    parts->images = images;
}

sinew_material sinew_asset_material(const sinew_asset *asset, const sinew_primitive *primitive) {
    if (asset && primitive && primitive->material && *primitive->material < asset->parts.material_count) {
        return asset->parts.materials[*primitive->material];
    }
    sinew_material material = SINEW_DEFAULT_MATERIAL;
    if (primitive && primitive->base_color) {
        memcpy(material.base_color, primitive->base_color, sizeof material.base_color);
    }
    return material;
}

uint32_t sinew_asset_image_count(const sinew_asset *asset) {
    return asset ? asset->parts.image_count : 0;
}

const sinew_image *sinew_asset_image(const sinew_asset *asset, uint32_t image) {
    return image < sinew_asset_image_count(asset) ? &asset->parts.images[image] : NULL;
}
