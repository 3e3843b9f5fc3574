/* An unknown extension may name an animation by index, by name or by pointer, and one inside an animation may
 * hold times or the indices of channels. We cannot bring those up to date, so we refuse to change what they
 * could name. */
#include "review/repair/editor.h"

typedef struct guard {
    snw_editor *editor;
    bool *moved; /* For each of the document's animations: its index no longer leads to it. */
    bool any_moved;
    snw_map lost_names;
} guard;

static bool names_no_animation(const char *extension) {
    static const char *const prefixes[] = {
        "KHR_materials_", "KHR_texture_", "EXT_texture_",  "KHR_techniques_",         "KHR_lights",
        "EXT_lights_",    "KHR_node_",    "KHR_meshopt_",  "KHR_animation_pointer",   "EXT_meshopt_",
        "KHR_draco_",     "EXT_mesh_",    "EXT_instance_", "EXT_structural_metadata", "KHR_xmp",
        "MSFT_lod",       "VRM"};
    for (size_t i = 0; i < SNW_COUNT_OF(prefixes); i++) {
        if (strncmp(extension, prefixes[i], strlen(prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}

static sinew_status check_value(const guard *g, const char *extension, snw_json value, uint32_t owner) {
    const snw_editor *editor = g->editor;
    const snw_fate fate = owner == SINEW_NONE ? SNW_FATE_SAME_TIMING : editor->fates[owner];
    const bool is_number = snw_json_type_of(value) == SNW_JSON_NUMBER;
    const double number = is_number ? snw_json_number(value) : -1;
    const snw_json_string text = snw_json_text(value);
    if (fate == SNW_FATE_MERGED || (is_number && fate != SNW_FATE_SAME_TIMING)) {
        return SNW_FAIL(editor->error, SINEW_ERROR_UNSUPPORTED,
                        "animation %u has the unknown extension %s, which may depend on its times or its "
                        "channels, and the change could break it",
                        owner, extension);
    }
    uint32_t named = text.size ? snw_map_find(&g->lost_names, text.bytes, text.size) : SINEW_NONE;
    if (number >= 0 && number < editor->loaded.document.counts[SNW_ANIMATIONS] &&
        number == (uint32_t)number && g->moved[(uint32_t)number]) {
        named = (uint32_t)number;
    }
    if (named != SINEW_NONE) {
        return SNW_FAIL(
            editor->error, SINEW_ERROR_UNSUPPORTED,
            "the unknown extension %s may refer to animation %u by its %s, which the change would "
            "take from it",
            extension, named, is_number ? "index" : "name");
    }
    if (g->any_moved && strstr(text.bytes, "/animations/")) {
        return SNW_FAIL(
            editor->error, SINEW_ERROR_UNSUPPORTED,
            "the unknown extension %s points into the animations, which the change would renumber",
            extension);
    }
    return SINEW_OK;
}

/* `owner` is the animation that holds the object, or SINEW_NONE. */
static sinew_status check_object(const guard *g, snw_json object, uint32_t owner) {
    for (snw_json_cursor extension = snw_json_members(snw_json_get(object, "extensions"));
         snw_json_next_member(&extension);) {
        const snw_json unknown = names_no_animation(extension.key.bytes) ? (snw_json){0} : extension.value;
        for (snw_json value = {0}; snw_json_exists(value = snw_json_next_value(unknown, value));) {
            SNW_TRY(check_value(g, extension.key.bytes, value, owner));
        }
    }
    return SINEW_OK;
}

static sinew_status check_within(const guard *g, snw_json within, uint32_t owner) {
    for (snw_json object = {0}; snw_json_exists(object = snw_json_next_object(within, object));) {
        SNW_TRY(check_object(g, object, owner));
    }
    return SINEW_OK;
}

sinew_status snw_editor_check_extensions(snw_editor *editor) {
    static const char *const lists[] = {"asset", "scenes",  "nodes",     "meshes",
                                        "skins", "cameras", "extensions"};
    const snw_document *document = &editor->loaded.document;
    const uint32_t count = document->counts[SNW_ANIMATIONS];
    guard g = {.editor = editor, .moved = SNW_NEW(editor->arena, bool, count)};
    bool *stays = SNW_NEW(editor->arena, bool, count);
    bool *keeps_name = SNW_NEW(editor->arena, bool, count);
    if (!g.moved || !stays || !keeps_name) {
        return snw_editor_failure(editor);
    }
    memset(g.moved, true, count);
    for (uint32_t i = 0, index = 0; i < editor->clip_count; index += !editor->clips[i++].dropped) {
        const snw_edited *clip = &editor->clips[i];
        if (!clip->dropped && clip->source != SINEW_NONE) {
            g.moved[clip->source] &= index != clip->source;
            stays[clip->source] = true;
            keeps_name[clip->source] |= !clip->has_new_name;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const char *name = document->animations[i].name;
        g.any_moved |= g.moved[i];
        if (name && !keeps_name[i]) {
            snw_map_add(&g.lost_names, editor->arena, name, strlen(name), i);
        }
    }
    SNW_TRY(snw_editor_status(editor));
    SNW_TRY(check_object(&g, document->json, SINEW_NONE));
    for (size_t i = 0; i < SNW_COUNT_OF(lists); i++) {
        SNW_TRY(check_within(&g, snw_json_get(document->json, lists[i]), SINEW_NONE));
    }
    snw_json_cursor item = snw_json_items(document->lists[SNW_ANIMATIONS]);
    for (uint32_t i = 0; i < count && snw_json_next_item(&item); i++) {
        SNW_TRY(stays[i] || editor->fates[i] == SNW_FATE_MERGED ? check_within(&g, item.value, i) : SINEW_OK);
    }
    return SINEW_OK;
}
