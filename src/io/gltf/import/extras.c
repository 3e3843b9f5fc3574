#include "io/gltf/import/extras.h"

#include "io/gltf/read/pointers.h"
#include "io/text/number.h"

/* The largest double that rounds to a finite float. The digits that FLT_MAX is saved as lie above FLT_MAX. */
#define LARGEST_SECONDS 0x1.fffffefffffffp127

static void leave_out(snw_document *document, const snw_json_path *owner, const char *key, uint32_t index) {
    snw_report(document, SNW_TYPE_MISMATCH,
               SNW_HARMLESS(SNW_ITEM(SNW_AT(SNW_AT(owner, "extras"), "sinew"), key, index)),
               "this is not as sinew saves it, and is left out");
}

static bool is_within(snw_json value, double most) {
    return snw_json_type_of(value) == SNW_JSON_NUMBER && snw_json_number(value) >= 0 &&
           snw_json_number(value) <= most;
}

static const char *name_at(snw_document *document, snw_json object, const char *key) {
    return snw_json_name(&document->arena, snw_json_text(snw_json_get(object, key)));
}

/* False for a space that this version lacks, whose numbers would be taken for other colours. */
static bool read_color_space(snw_json value, sinew_color_space *out) {
    *out = SINEW_COLOR_LINEAR_RGB;
    if (!snw_json_exists(value)) {
        return true;
    }
    for (; sinew_color_space_name(*out); ++*out) {
        if (snw_json_equals(snw_json_text(value), sinew_color_space_name(*out))) {
            return true;
        }
    }
    return false;
}

/* `*animated` is the document's property at the entry's pointer, or SINEW_NONE. */
static bool read_property(snw_document *document, snw_json entry, sinew_property *out, uint32_t *animated) {
    const snw_json_string pointer = snw_json_text(snw_json_get(entry, "pointer"));
    const snw_json node = snw_json_get(entry, "node");
    const bool is_rotation = snw_json_is_true(snw_json_get(entry, "rotation"));
    snw_property found = {.value = snw_json_get(entry, "rest")};
    if (!snw_json_exists(found.value)) {
        found.value =
            snw_json_follow(&document->lookup, &document->arena, document->json, pointer.bytes, pointer.size);
    }
    const snw_json_type type = snw_json_type_of(found.value);
    found.width = type == SNW_JSON_ARRAY ? (uint32_t)snw_json_count(found.value)
                                         : type == SNW_JSON_NUMBER || type == SNW_JSON_BOOL;
    *animated = snw_map_find(&document->property_indices, pointer.bytes, pointer.size);
    const uint32_t keyed_width = *animated == SINEW_NONE ? 0 : document->properties[*animated].width;
    sinew_color_space color_space;
    if (!found.width || (keyed_width && keyed_width != found.width) || (is_rotation && found.width != 4) ||
        (snw_json_exists(node) && !is_within(node, document->counts[SNW_NODES] - 1.0)) ||
        !read_color_space(snw_json_get(entry, "colorSpace"), &color_space)) {
        return false;
    }
    float *rest = SNW_NEW(&document->arena, float, found.width);
    if (rest) {
        snw_property_rest(&found, rest);
    }
    *out = (sinew_property){.path = name_at(document, entry, "path"),
                            .node = snw_json_exists(node) ? (uint32_t)snw_json_number(node) : SINEW_NONE,
                            .type = is_rotation ? SINEW_VALUE_ROTATION : snw_property_type(&found),
                            .width = found.width,
                            .color_space = color_space,
                            .rest = rest};
    return true;
}

uint32_t snw_read_saved_properties(snw_document *document, sinew_property *properties, uint32_t *indices) {
    for (size_t i = 0; i < document->property_indices.count; i++) {
        indices[i] = SINEW_NONE;
    }
    uint32_t count = 0;
    snw_json_cursor item = snw_json_items(snw_saved(document->json, "properties"));
    for (uint32_t i = 0; document->arena.status == SINEW_OK && snw_json_next_item(&item); i++) {
        uint32_t animated;
        if (!read_property(document, item.value, &properties[count], &animated)) {
            leave_out(document, NULL, "properties", i);
            continue;
        }
        if (animated != SINEW_NONE) {
            indices[animated] = count;
        }
        count++;
    }
    return count;
}

/* JSON's numbers do not carry 64 bits through every tool, so these are strings. */
static bool read_word(snw_json value, uint64_t *out) {
    const snw_json_string text = snw_json_text(value);
    *out = 0;
    return !snw_json_exists(value) || snw_parse_unsigned(text.bytes, text.size, out);
}

void snw_read_saved_clip(snw_document *document, uint32_t animation, snw_json json, sinew_clip_desc *desc) {
    const snw_json_path *where = SNW_ITEM(NULL, "animations", animation);
    const snw_json duration = snw_saved(json, "duration");
    if (is_within(duration, LARGEST_SECONDS)) {
        desc->duration = (float)snw_json_number(duration);
    } else if (snw_json_exists(duration)) {
        leave_out(document, where, "duration", SINEW_NONE);
    }
    if (snw_json_is_true(snw_saved(json, "standIn")) && desc->track_count == 1 &&
        desc->tracks[0].key_count == 1) {
        desc->track_count = 0;
    }
    const snw_json list = snw_saved(json, "events");
    sinew_event *events = SNW_NEW(&document->arena, sinew_event, snw_json_count(list));
    desc->events = events;
    snw_json_cursor item = snw_json_items(list);
    for (uint32_t i = 0; events && snw_json_next_item(&item); i++) {
        sinew_event *event = &events[desc->event_count];
        const snw_json seconds = snw_json_get(item.value, "seconds");
        if (is_within(seconds, LARGEST_SECONDS) &&
            read_word(snw_json_get(item.value, "payload"), &event->payload) &&
            read_word(snw_json_get(item.value, "target"), &event->target)) {
            event->seconds = (float)snw_json_number(seconds);
            event->name = name_at(document, item.value, "name");
            desc->event_count++;
        } else {
            leave_out(document, where, "events", i);
        }
    }
}
