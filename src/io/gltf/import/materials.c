#include "io/gltf/import/materials.h"

#include "io/gltf/read/data.h"
#include "io/json/settings.h"
#include "runtime/base/values.h"

#include <math.h>

enum {
    FILTER_NEAREST = 9728,
    WRAP_CLAMP = 33071,
    WRAP_MIRROR = 33648
};

typedef struct json_list {
    snw_json *items;
    size_t count;
} json_list;

typedef struct material_reader {
    snw_document *document;
    snw_materials *out;
    json_list textures, samplers, images;
    uint32_t *image_numbers; /* For each of the file's images: its number in the asset, plus one. */
} material_reader;

static json_list list_of(snw_document *document, const char *key) {
    const snw_json array = snw_json_get(document->json, key);
    json_list list = {SNW_NEW(&document->arena, snw_json, snw_json_count(array)), 0};
    for (snw_json_cursor item = snw_json_items(array); list.items && snw_json_next_item(&item);) {
        list.items[list.count++] = item.value;
    }
    return list;
}

static snw_json item_of(json_list list, snw_json index) {
    const uint32_t at = snw_settings_index(index, list.count);
    return at == SINEW_NONE ? (snw_json){0} : list.items[at];
}

static snw_json extension_of(snw_json object, const char *name) {
    return snw_json_get(snw_json_get(object, "extensions"), name);
}

/* Leaves alone the numbers that the array lacks. */
static void read_numbers(snw_json array, float *numbers, size_t count) {
    snw_json_cursor item = snw_json_items(array);
    for (size_t i = 0; i < count && snw_json_next_item(&item); i++) {
        numbers[i] = (float)snw_within_floats(snw_json_number(item.value));
    }
}

const char *snw_image_type(snw_bytes bytes) {
    static const struct {
        size_t offset;
        const char *signature, *type;
    } formats[] = {{0, "\x89PNG", "image/png"},  {0, "\xFF\xD8\xFF", "image/jpeg"},
                   {8, "WEBP", "image/webp"},    {1, "KTX 20", "image/ktx2"},
                   {4, "ftypavi", "image/avif"}, {0, "DDS ", "image/vnd-ms.dds"}};
    for (size_t i = 0; i < SNW_COUNT_OF(formats); i++) {
        const size_t size = strlen(formats[i].signature);
        if (bytes.size >= formats[i].offset + size &&
            memcmp(bytes.data + formats[i].offset, formats[i].signature, size) == 0) {
            return formats[i].type;
        }
    }
    return NULL;
}

static sinew_image read_from_uri(snw_document *reader, uint32_t index, snw_json uri) {
    snw_buffer file = {.uri = uri, .length = UINT64_MAX};
    snw_read_uri(reader, SNW_AT(SNW_OBJECT(NULL, "images", index, &file), "uri"), &file);
    sinew_image image = {.bytes = file.bytes.data, .size = file.bytes.size};
    if (file.from_host && reader->options.files->release) {
        image.bytes = snw_arena_copy(&reader->arena, image.bytes, image.size, 1);
        reader->options.files->release(reader->options.files->user, file.bytes.data);
    }
    if (reader->arena.status != SINEW_OK) {
        return (sinew_image){.fault = "the images are past the limit of file_bytes or decoded_bytes"};
    }
    return file.fault ? (sinew_image){.fault = file.fault->message} : image;
}

static sinew_image read_from_view(snw_document *document, uint32_t index) {
    if (index == SINEW_NONE) {
        return (sinew_image){.fault = "it has neither a URI nor a buffer view"};
    }
    const snw_view *view = &document->views[index];
    const unsigned char *bytes = view->meshopt ? NULL : snw_view_data(document, index);
    if (!bytes || !snw_document_reserve(document, view->range.length, 1)) {
        return (sinew_image){.fault = view->fault ? view->fault->message : "its buffer view cannot be read"};
    }
    return (sinew_image){.bytes = bytes, .size = (size_t)view->range.length};
}

/* Reads an image on its first use, and gives its number in the asset. */
static uint32_t use_image(const material_reader *in, uint32_t index) {
    if (!in->image_numbers[index]) {
        const snw_json json = in->images.items[index], uri = snw_json_get(json, "uri");
        const uint32_t view =
            snw_settings_index(snw_json_get(json, "bufferView"), in->document->counts[SNW_VIEWS]);
        sinew_image *image = &in->out->images[in->out->image_count++];
        *image = snw_json_type_of(uri) == SNW_JSON_STRING ? read_from_uri(&in->out->image_reader, index, uri)
                                                          : read_from_view(in->document, view);
        image->mime_type = snw_image_type((snw_bytes){image->bytes, image->size});
        in->image_numbers[index] = in->out->image_count;
    }
    return in->image_numbers[index] - 1;
}

/* The core image, which every host can decode, comes before an extension's. */
static uint32_t source_of(const material_reader *in, snw_json texture) {
    static const char *const extensions[] = {"EXT_texture_webp", "EXT_texture_avif", "KHR_texture_basisu"};
    snw_json source = snw_json_get(texture, "source");
    for (size_t i = 0; i < SNW_COUNT_OF(extensions) && !snw_json_exists(source); i++) {
        source = snw_json_get(extension_of(texture, extensions[i]), "source");
    }
    return snw_settings_index(source, in->images.count);
}

static sinew_wrap wrap_of(snw_json value) {
    const uint32_t mode = snw_settings_index(value, UINT16_MAX);
    return mode == WRAP_CLAMP    ? SINEW_WRAP_CLAMP
           : mode == WRAP_MIRROR ? SINEW_WRAP_MIRROR
                                 : SINEW_WRAP_REPEAT;
}

/* Scale, then rotation, then offset. The rotation is counter-clockwise with v pointing down. */
static void read_uv_transform(snw_json transform, float rows[2][3]) {
    float offset[2] = {0, 0}, scale[2] = {1, 1};
    read_numbers(snw_json_get(transform, "offset"), offset, 2);
    read_numbers(snw_json_get(transform, "scale"), scale, 2);
    const double angle = snw_within_floats(snw_json_number(snw_json_get(transform, "rotation")));
    const float c = (float)cos(angle), s = (float)sin(angle);
    const float found[2][3] = {{c * scale[0], s * scale[1], offset[0]},
                               {-s * scale[0], c * scale[1], offset[1]}};
    memcpy(rows, found, sizeof found);
}

static void read_texture(const material_reader *in, snw_json reference, sinew_material *material) {
    const snw_json texture = item_of(in->textures, snw_json_get(reference, "index"));
    const uint32_t source = source_of(in, texture);
    if (source == SINEW_NONE) {
        return;
    }
    const snw_json sampler = item_of(in->samplers, snw_json_get(texture, "sampler"));
    const snw_json transform = extension_of(reference, "KHR_texture_transform");
    const snw_json set_owner = snw_json_exists(snw_json_get(transform, "texCoord")) ? transform : reference;
    const uint32_t set = snw_settings_index(snw_json_get(set_owner, "texCoord"), SINEW_NONE);
    material->image = use_image(in, source);
    material->texcoord_set = set == SINEW_NONE ? 0 : set;
    material->wrap[0] = wrap_of(snw_json_get(sampler, "wrapS"));
    material->wrap[1] = wrap_of(snw_json_get(sampler, "wrapT"));
    material->nearest = snw_settings_index(snw_json_get(sampler, "magFilter"), UINT16_MAX) == FILTER_NEAREST;
    read_uv_transform(transform, material->uv_transform);
}

static sinew_material read_material(const material_reader *in, snw_json json) {
    const snw_json pbr = snw_json_get(json, "pbrMetallicRoughness"),
                   cutoff = snw_json_get(json, "alphaCutoff");
    const snw_json_string mode = snw_json_text(snw_json_get(json, "alphaMode"));
    sinew_material material = SINEW_DEFAULT_MATERIAL;
    material.name = snw_json_name(&in->document->arena, snw_json_text(snw_json_get(json, "name")));
    material.double_sided = snw_json_is_true(snw_json_get(json, "doubleSided"));
    material.alpha_mode = snw_json_equals(mode, "MASK")    ? SINEW_ALPHA_MASK
                          : snw_json_equals(mode, "BLEND") ? SINEW_ALPHA_BLEND
                                                           : SINEW_ALPHA_OPAQUE;
    if (snw_json_type_of(cutoff) == SNW_JSON_NUMBER) {
        material.alpha_cutoff = (float)snw_within_floats(snw_json_number(cutoff));
    }
    read_numbers(snw_json_get(pbr, "baseColorFactor"), material.base_color, 4);
    for (int c = 0; c < 4; c++) {
        material.base_color[c] = fminf(fmaxf(material.base_color[c], 0), 1);
    }
    read_texture(in, snw_json_get(pbr, "baseColorTexture"), &material);
    return material;
}

static void ignore_finding(void *user, const snw_finding *finding) {
    (void)user;
    (void)finding;
}

sinew_status snw_import_materials(snw_document *document, bool skip_images, snw_materials *out,
                                  sinew_error *error) {
    snw_document_init(&out->image_reader, &document->options, (snw_sink){ignore_finding, NULL});
    out->image_reader.folder = document->folder;
    const json_list materials = list_of(document, "materials");
    material_reader in = {.document = document, .out = out};
    if (!skip_images) {
        in.textures = list_of(document, "textures");
        in.samplers = list_of(document, "samplers");
        in.images = list_of(document, "images");
    }
    in.image_numbers = SNW_NEW(&document->arena, uint32_t, in.images.count);
    out->images = SNW_NEW(&document->arena, sinew_image, in.images.count);
    out->materials = SNW_NEW(&document->arena, sinew_material, materials.count);
    for (size_t i = 0; in.image_numbers && out->images && out->materials && i < materials.count; i++) {
        out->materials[out->material_count++] = read_material(&in, materials.items[i]);
    }
    return out->image_reader.arena.status == SINEW_ERROR_OUT_OF_MEMORY ? SNW_OUT_OF_MEMORY(error)
                                                                       : snw_document_status(document, error);
}

void snw_materials_free(snw_materials *materials) {
    snw_document_free(&materials->image_reader);
}
