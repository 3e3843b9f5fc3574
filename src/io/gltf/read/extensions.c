/* Decides whether a file can be played without an extension that it requires. */
#include "io/gltf/read/parts.h"

static const char *const supported[] = {
    "KHR_animation_pointer",      "KHR_node_visibility",     "KHR_node_selectability",
    "KHR_node_hoverability",      "KHR_mesh_quantization",   "KHR_lights_punctual",
    "KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"};

/* By the registry's convention, a name says what it applies to. */
static const char *const cosmetic_scopes[] = {"_materials_", "_texture_", "_techniques_", "_lights_"};
static const char *const cosmetic_lists[] = {"materials", "textures", "images", "samplers"};

/* The names of the extensions that are used on materials and textures, and on anything else. */
typedef struct usage {
    snw_map cosmetic;
    snw_map elsewhere;
    bool gathered;
} usage;

static bool is_listed(snw_json_string name, const char *const *list, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (snw_json_equals(name, list[i])) {
            return true;
        }
    }
    return false;
}

static void gather_usage(snw_document *document, usage *used) {
    for (snw_json_cursor list = snw_json_members(document->json); snw_json_next_member(&list);) {
        snw_map *names = is_listed(list.key, cosmetic_lists, SNW_COUNT_OF(cosmetic_lists)) ? &used->cosmetic
                                                                                           : &used->elsewhere;
        for (snw_json object = snw_json_next_object(list.value, (snw_json){0}); snw_json_exists(object);
             object = snw_json_next_object(list.value, object)) {
            snw_json_cursor name = snw_json_members(snw_json_get(object, "extensions"));
            while (snw_json_next_member(&name)) {
                snw_map_add(names, &document->arena, name.key.bytes, name.key.size, 0);
            }
        }
    }
    used->gathered = true;
}

static bool is_cosmetic(snw_document *document, usage *used, snw_json_string name) {
    for (size_t i = 0; i < SNW_COUNT_OF(cosmetic_scopes); i++) {
        if (strstr(name.bytes, cosmetic_scopes[i])) {
            return true;
        }
    }
    if (!used->gathered) {
        gather_usage(document, used);
    }
    return snw_map_find(&used->cosmetic, name.bytes, name.size) != SINEW_NONE &&
           snw_map_find(&used->elsewhere, name.bytes, name.size) == SINEW_NONE;
}

void snw_check_required_extensions(snw_document *document, snw_json required) {
    usage used = {0};
    uint32_t index = 0;
    for (snw_json_cursor item = snw_json_items(required); snw_json_next_item(&item); index++) {
        const snw_json_path *where = SNW_ITEM(NULL, "extensionsRequired", index);
        const snw_json_string name = snw_json_text(item.value);
        if (is_listed(name, supported, SNW_COUNT_OF(supported))) {
            continue;
        }
        if (snw_json_type_of(item.value) != SNW_JSON_STRING) {
            snw_report(document, SNW_ARRAY_TYPE_MISMATCH, SNW_HARMLESS(where),
                       "expected an extension's name");
        } else if (is_cosmetic(document, &used, name)) {
            snw_report(document, SNW_REQUIRED_EXTENSION_IGNORED, where,
                       "the required extension %s changes only how the model looks, and is ignored",
                       name.bytes);
        } else {
            snw_report(document, SNW_REQUIRED_EXTENSION_UNSUPPORTED, where,
                       "the file requires the extension %s, which is not supported", name.bytes);
        }
    }
}
