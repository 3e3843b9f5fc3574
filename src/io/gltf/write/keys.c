/* New keys take over the samplers and accessors of the old ones where nothing else uses those, and are
 * otherwise added at the end of their lists. So no index changes its meaning. */
#include "io/gltf/write/keys.h"

#include "io/gltf/read/data.h"
#include "io/gltf/write/storage.h"
#include "io/text/number.h"

typedef struct sampler_use {
    snw_json json;
    uint32_t channels; /* Those that keep its old keys. */
    bool replaced;
    bool taken;
    uint32_t accessors[2]; /* The new input and output, once it is taken. */
} sampler_use;

typedef struct animation_use {
    snw_json sampler_list;
    snw_json *channels;
    sampler_use *samplers;
    uint32_t sampler_count;
} animation_use;

typedef struct keys_writer {
    snw_rewrite rewrite;
    animation_use *animations;
    bool *filled; /* For each accessor that is retired. */
    uint32_t accessor_count;
    snw_map stored[SNW_MAT4 + 2]; /* New accessors by their bytes: values of each shape, and then times. */
} keys_writer;

static bool list_uses(keys_writer *w) {
    snw_document *document = w->rewrite.document;
    snw_arena *arena = &document->arena;
    w->filled = SNW_NEW(arena, bool, document->counts[SNW_ACCESSORS]);
    w->animations = SNW_NEW(arena, animation_use, document->counts[SNW_ANIMATIONS]);
    snw_json_cursor item = snw_json_items(document->lists[SNW_ANIMATIONS]);
    for (uint32_t i = 0; w->animations && snw_json_next_item(&item); i++) {
        const snw_animation *animation = &document->animations[i];
        animation_use *use = &w->animations[i];
        use->sampler_list = snw_json_get(item.value, "samplers");
        use->sampler_count = animation->sampler_count;
        use->channels = snw_list_items(arena, snw_json_get(item.value, "channels"));
        use->samplers = SNW_NEW(arena, sampler_use, use->sampler_count);
        if (!use->samplers) {
            return false;
        }
        snw_json_cursor sampler = snw_json_items(use->sampler_list);
        for (uint32_t s = 0; s < use->sampler_count && snw_json_next_item(&sampler); s++) {
            use->samplers[s].json = sampler.value;
        }
        for (uint32_t c = 0; c < animation->channel_count; c++) {
            if (animation->channels[c].sampler < use->sampler_count) {
                use->samplers[animation->channels[c].sampler].channels++;
            }
        }
    }
    return w->animations != NULL;
}

static uint32_t sampler_of(const keys_writer *w, const snw_new_keys *keys) {
    return w->rewrite.document->animations[keys->animation].channels[keys->channel].sampler;
}

static void retire_accessors(keys_writer *w, const snw_new_keys *keys, size_t count) {
    const snw_document *document = w->rewrite.document;
    bool *pinned = w->rewrite.pinned[SNW_ACCESSORS];
    for (size_t i = 0; i < count; i++) {
        sampler_use *use = &w->animations[keys[i].animation].samplers[sampler_of(w, &keys[i])];
        use->replaced = --use->channels == 0;
    }
    for (uint32_t i = 0; i < document->counts[SNW_ANIMATIONS]; i++) {
        for (uint32_t s = 0; s < document->animations[i].sampler_count; s++) {
            const snw_sampler *sampler = &document->animations[i].samplers[s];
            const uint32_t accessors[2] = {sampler->input, sampler->output};
            for (int j = 0; j < 2; j++) {
                if (accessors[j] != SINEW_NONE) {
                    pinned[accessors[j]] |= !w->animations[i].samplers[s].replaced;
                    w->rewrite.retired[accessors[j]] = !pinned[accessors[j]];
                }
            }
        }
    }
}

/* Stores times or values that replace those of the accessor `old`, and gives their accessor. */
static uint32_t store(keys_writer *w, uint32_t old, const float *floats, size_t count, bool are_times) {
    snw_rewrite *rewrite = &w->rewrite;
    snw_document *document = rewrite->document;
    const snw_accessor *accessor = &document->accessors[old];
    const snw_bytes bytes = {(const unsigned char *)floats, count * sizeof(float)};
    const bool takes_over = rewrite->retired[old] && !w->filled[old];
    const uint32_t index = takes_over ? old : w->accessor_count;
    snw_map *stored = &w->stored[are_times ? SNW_MAT4 + 1 : accessor->shape];
    const uint32_t twin = snw_map_add(stored, &document->arena, bytes.data, bytes.size, index);
    if (!takes_over && twin != index) {
        return twin;
    }
    const uint32_t view = snw_rewrite_store(rewrite, bytes, takes_over ? accessor->view : SINEW_NONE);
    const size_t elements = count / snw_shape_width(accessor->shape);
    const snw_number bounds[2] = {snw_number_double(floats[0]), snw_number_double(floats[count - 1])};
    static const char *const bound_keys[2] = {"min", "max"};
    if (!takes_over) {
        snw_text_printf(&rewrite->scratch,
                        "{\"bufferView\":%" PRIu32 ",\"componentType\":%d,\"count\":%zu,\"type\":\"%s\"",
                        view, SNW_F32, elements, snw_shape_names[accessor->shape]);
        for (int i = 0; are_times && i < 2; i++) {
            snw_text_printf(&rewrite->scratch, ",\"%s\":[%s]", bound_keys[i], bounds[i].text);
        }
        snw_text_char(&rewrite->scratch, '}');
        snw_rewrite_edit(rewrite, document->lists[SNW_ACCESSORS], NULL);
        return w->accessor_count++;
    }
    const snw_json json = rewrite->items[SNW_ACCESSORS][old];
    w->filled[old] = true;
    snw_edit_number(&rewrite->editor, json, "bufferView", view);
    snw_edit_number(&rewrite->editor, json, "componentType", SNW_F32);
    snw_edit_number(&rewrite->editor, json, "count", elements);
    snw_edit(&rewrite->editor, json, "byteOffset", NULL);
    snw_edit(&rewrite->editor, json, "normalized", NULL);
    snw_edit(&rewrite->editor, json, "sparse", NULL);
    for (int i = 0; i < 2; i++) {
        if (are_times) {
            snw_text_printf(&rewrite->scratch, "[%s]", bounds[i].text);
            snw_rewrite_edit(rewrite, json, bound_keys[i]);
        } else {
            snw_edit(&rewrite->editor, json, bound_keys[i], NULL);
        }
    }
    return old;
}

static void add_sampler(keys_writer *w, const snw_new_keys *keys, snw_json old, const uint32_t accessors[2]) {
    snw_rewrite *rewrite = &w->rewrite;
    animation_use *animation = &w->animations[keys->animation];
    snw_text_printf(&rewrite->scratch,
                    "{\"input\":%" PRIu32 ",\"interpolation\":\"LINEAR\",\"output\":%" PRIu32, accessors[0],
                    accessors[1]);
    static const char *const kept[] = {"extensions", "extras"};
    for (size_t i = 0; i < SNW_COUNT_OF(kept); i++) {
        if (snw_json_exists(snw_json_get(old, kept[i]))) {
            snw_text_printf(&rewrite->scratch, ",\"%s\":", kept[i]);
            snw_write_json(&rewrite->editor, snw_json_get(old, kept[i]), 0, &rewrite->scratch);
        }
    }
    snw_text_char(&rewrite->scratch, '}');
    snw_rewrite_edit(rewrite, animation->sampler_list, NULL);
    snw_edit_number(&rewrite->editor, animation->channels[keys->channel], "sampler",
                    animation->sampler_count++);
}

static void replace_keys(keys_writer *w, const snw_new_keys *keys) {
    const uint32_t index = sampler_of(w, keys);
    const snw_sampler *sampler = &w->rewrite.document->animations[keys->animation].samplers[index];
    sampler_use *use = &w->animations[keys->animation].samplers[index];
    uint32_t accessors[2];
    accessors[0] = store(w, sampler->input, keys->times, keys->key_count, true);
    accessors[1] = store(w, sampler->output, keys->values, keys->float_count, false);
    if (use->replaced && !use->taken) {
        use->taken = true;
        memcpy(use->accessors, accessors, sizeof accessors);
        snw_edit_number(&w->rewrite.editor, use->json, "input", accessors[0]);
        snw_edit_number(&w->rewrite.editor, use->json, "output", accessors[1]);
        snw_edit(&w->rewrite.editor, use->json, "interpolation", "\"LINEAR\"");
    } else if (!use->taken || memcmp(use->accessors, accessors, sizeof accessors) != 0) {
        add_sampler(w, keys, use->json, accessors);
    }
}

static bool edit(keys_writer *w, const snw_new_keys *keys, size_t count) {
    if (!list_uses(w)) {
        return false;
    }
    retire_accessors(w, keys, count);
    if (!snw_rewrite_layout(&w->rewrite)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        replace_keys(w, &keys[i]);
    }
    return true;
}

sinew_status snw_write_with_keys(snw_loaded *loaded, const snw_new_keys *keys, size_t count, bool glb,
                                 const sinew_writer *writer, sinew_error *error) {
    keys_writer w = {.accessor_count = loaded->document.counts[SNW_ACCESSORS]};
    sinew_status status = snw_rewrite_init(&w.rewrite, loaded, error);
    if (status == SINEW_OK) {
        status = edit(&w, keys, count) ? snw_rewrite_finish(&w.rewrite, glb, writer, error)
                                       : snw_document_failure(&loaded->document, error);
    }
    snw_rewrite_free(&w.rewrite);
    return status;
}
