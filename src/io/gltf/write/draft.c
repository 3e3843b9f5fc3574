#include "io/gltf/write/draft.h"

#include "io/gltf/read/data.h"
#include "runtime/math/decompose.h"
#include "runtime/math/track.h"

#include <stdio.h>

#define POINTER_EXTENSION "KHR_animation_pointer"

/* The item of a top-level list, or for SINEW_NONE a new one. */
static snw_branch *item_of(const snw_draft *draft, const char *list, uint32_t *index) {
    *index = *index == SINEW_NONE ? snw_tree_count(snw_tree_find(draft->root, "%s", list)) : *index;
    return snw_tree_at(draft->root, "%s/%u", list, *index);
}

uint32_t snw_draft_view(snw_draft *draft, uint32_t view, const void *bytes, size_t size, uint32_t target) {
    snw_branch *json = item_of(draft, "bufferViews", &view);
    snw_text_repeat(&draft->binary, 0, snw_round_up(draft->binary.size, 4) - draft->binary.size);
    snw_tree_integer(json, "buffer", draft->buffer);
    snw_tree_integer(json, "byteOffset", draft->binary.size);
    snw_tree_integer(json, "byteLength", size);
    snw_tree_remove(json, "byteStride");
    snw_tree_remove(json, "target");
    if (target) {
        snw_tree_integer(json, "target", target);
    }
    snw_text_bytes(&draft->binary, bytes, size);
    return view;
}

snw_branch *snw_draft_accessor(snw_draft *draft, uint32_t *index, uint32_t view, snw_component component,
                               snw_shape shape, size_t count) {
    static const char *const stale[] = {"byteOffset", "normalized", "sparse", "min", "max"};
    snw_branch *json = item_of(draft, "accessors", index);
    for (size_t i = 0; i < SNW_COUNT_OF(stale); i++) {
        snw_tree_remove(json, stale[i]);
    }
    if (view == SINEW_NONE) {
        snw_tree_remove(json, "bufferView");
    } else {
        snw_tree_integer(json, "bufferView", view);
    }
    snw_tree_integer(json, "componentType", component);
    snw_tree_integer(json, "count", count);
    snw_tree_string(json, "type", snw_shape_names[shape]);
    return json;
}

snw_key_data snw_track_times(const sinew_track *track) {
    return (snw_key_data){.floats = track->times, .count = track->key_count, .are_times = true};
}

snw_key_data snw_track_outputs(const sinew_rig *rig, const sinew_track *track) {
    const bool is_list = track->path == SINEW_PATH_WEIGHTS || track->width > 4;
    return (snw_key_data){.floats = track->values,
                          .count = track->key_count * snw_track_slots(track) * track->width,
                          .shape = is_list ? SNW_SCALAR : (snw_shape)(track->width - 1),
                          .are_bools = track->path == SINEW_PATH_PROPERTY &&
                                       sinew_rig_property(rig, track->index)->type == SINEW_VALUE_BOOL};
}

uint32_t snw_draft_keys(snw_draft *draft, snw_key_data data, uint32_t accessor, uint32_t view) {
    uint8_t *bools = data.are_bools ? SNW_NEW(draft->arena, uint8_t, data.count) : NULL;
    for (size_t i = 0; bools && i < data.count; i++) {
        bools[i] = data.floats[i] != 0;
    }
    view = bools ? snw_draft_view(draft, view, bools, data.count, 0)
                 : snw_draft_view(draft, view, data.floats, data.count * sizeof(float), 0);
    snw_branch *json = snw_draft_accessor(draft, &accessor, view, bools ? SNW_U8 : SNW_F32, data.shape,
                                          data.count / snw_shape_width(data.shape));
    if (data.are_times) {
        snw_tree_double(json, "min/0", data.floats[0]);
        snw_tree_double(json, "max/0", data.floats[data.count - 1]);
    }
    return accessor;
}

void snw_draft_sampler(snw_branch *sampler, uint32_t times, uint32_t values,
                       sinew_interpolation interpolation) {
    static const char *const names[] = {"LINEAR", "STEP", "CUBICSPLINE"};
    snw_tree_integer(sampler, "input", times);
    snw_tree_integer(sampler, "output", values);
    snw_tree_string(sampler, "interpolation", names[interpolation]);
}

void snw_draft_target(snw_draft *draft, snw_branch *channel, const sinew_track *track, const char *pointer) {
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    if (track->path < SNW_COUNT_OF(paths)) {
        snw_tree_integer(channel, "target/node", track->node);
        snw_tree_string(channel, "target/path", paths[track->path]);
        return;
    }
    char weight[48];
    (void)snprintf(weight, sizeof weight, "/nodes/%u/weights/%u", track->node, track->index);
    snw_draft_use_extension(draft, POINTER_EXTENSION, strlen(POINTER_EXTENSION));
    snw_tree_string(channel, "target/path", "pointer");
    snw_tree_string(channel, "target/extensions/" POINTER_EXTENSION "/pointer",
                    track->path == SINEW_PATH_PROPERTY ? pointer : weight);
}

/* As a string, since a reader's double would round it. */
static void put_as_string(snw_branch *json, const char *key, uint64_t word) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, word);
    if (word) {
        snw_tree_string(json, key, digits);
    }
}

void snw_draft_events(snw_branch *animation, const sinew_clip_desc *clip, float duration) {
    snw_branch *extras = snw_tree_at(animation, "extras/sinew");
    snw_tree_float(extras, "duration", duration);
    snw_tree_remove(extras, "events");
    for (uint32_t i = 0; i < clip->event_count; i++) {
        const sinew_event *event = &clip->events[i];
        snw_branch *json = snw_tree_at(extras, "events/-");
        snw_tree_float(json, "seconds", event->seconds);
        snw_tree_string(json, "name", event->name);
        put_as_string(json, "payload", event->payload);
        put_as_string(json, "target", event->target);
    }
}

bool snw_draft_split_matrix(snw_draft *draft, uint32_t node, const float matrix[16]) {
    sinew_transform parts;
    float shear[12];
    if (!snw_decompose(matrix, &parts, shear)) {
        return false;
    }
    snw_branch *json = snw_tree_at(draft->root, "nodes/%u", node);
    snw_tree_remove(json, "matrix");
    snw_tree_floats(json, "translation", parts.translation, 3);
    snw_tree_floats(json, "rotation", parts.rotation, 4);
    snw_tree_floats(json, "scale", parts.scale, 3);
    return true;
}

void snw_draft_use_extension(snw_draft *draft, const char *name, size_t size) {
    const uint32_t count = (uint32_t)draft->extensions.count;
    if (snw_map_add(&draft->extensions, draft->arena, name, size, count) != count) {
        return;
    }
    char whole[SNW_TREE_MAX_PATH];
    (void)snprintf(whole, sizeof whole, "%.*s", (int)size, name);
    snw_branch *used = snw_tree_at(draft->root, "extensionsUsed");
    for (size_t i = 0; i < snw_tree_count(used); i++) {
        if (used->children[i]->text && strcmp(used->children[i]->text, whole) == 0) {
            return;
        }
    }
    snw_tree_string(used, "-", whole);
}

void snw_draft_embed(snw_branch *object, const char *media_type, snw_bytes bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const size_t size = sizeof "data:;base64," + strlen(media_type) + (bytes.size + 2) / 3 * 4;
    snw_tree_string(object, "uri", "");
    snw_branch *uri = snw_tree_find(object, "uri");
    char *text = uri ? SNW_NEW(uri->arena, char, size) : NULL;
    if (!text) {
        return;
    }
    uri->text = text;
    text += snprintf(text, size, "data:%s;base64,", media_type);
    for (size_t at = 0; at < bytes.size; at += 3) {
        const size_t count = bytes.size - at < 3 ? bytes.size - at : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++) {
            bits |= (uint32_t)bytes.data[at + i] << (16 - 8 * i);
        }
        for (size_t i = 0; i < 4; i++) {
            *text++ = (char)(i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=');
        }
    }
}

static bool put(const sinew_writer *writer, const void *bytes, size_t size) {
    return !size || writer->write(writer->user, bytes, size);
}

static bool put_word(const sinew_writer *writer, uint64_t word) {
    const unsigned char bytes[4] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                                    (uint8_t)(word >> 24)};
    return put(writer, bytes, sizeof bytes);
}

/* Each chunk ends on a multiple of 8 bytes in the file, so that doubles in the buffer are aligned there too.
 */
static sinew_status write_glb(const snw_text *json, snw_bytes binary, snw_bytes chunks,
                              const sinew_writer *writer, sinew_error *error) {
    const size_t json_size = snw_round_up(json->size + 20, 8) - 20;
    const size_t binary_size = snw_round_up(binary.size, 4);
    const uint64_t length =
        20 + (uint64_t)json_size + (binary.size ? 8 + (uint64_t)binary_size : 0) + chunks.size;
    if (length > UINT32_MAX) {
        return SNW_FAIL(error, SINEW_ERROR_LIMIT, "the result is larger than the 4 GiB that a GLB can hold");
    }
    const bool written = put(writer, "glTF", 4) && put_word(writer, 2) && put_word(writer, length) &&
                         put_word(writer, json_size) && put(writer, "JSON", 4) &&
                         put(writer, json->bytes, json->size) &&
                         put(writer, "       ", json_size - json->size) &&
                         (!binary.size || (put_word(writer, binary_size) && put(writer, "BIN", 4) &&
                                           put(writer, binary.data, binary.size) &&
                                           put(writer, "\0\0", binary_size - binary.size))) &&
                         put(writer, chunks.data, chunks.size);
    return written ? SINEW_OK : SINEW_ERROR_IO;
}

sinew_status snw_draft_write(snw_draft *draft, bool glb, const sinew_writer *writer, sinew_error *error) {
    const bool in_chunk = glb && draft->buffer == 0;
    /* A GLB's chunk may be at most 3 bytes longer than its buffer. */
    snw_text_repeat(&draft->binary, 0,
                    in_chunk ? snw_round_up(draft->binary.size, 8) - draft->binary.size : 0);
    SNW_TRY(snw_text_flush(&draft->binary, error));
    const snw_bytes binary = {(const unsigned char *)draft->binary.bytes, draft->binary.size};
    snw_branch *buffer =
        draft->buffer_json || !binary.size ? draft->buffer_json : snw_tree_at(draft->root, "buffers/-");
    snw_tree_integer(buffer, "byteLength", binary.size);
    if (in_chunk) {
        snw_tree_remove(buffer, "uri");
    } else {
        snw_draft_embed(buffer, SNW_BUFFER_TYPE, binary);
    }
    SNW_TRY(snw_arena_status(draft->arena, error));
    snw_text text = snw_text_make(&draft->arena->allocator);
    snw_emitter json = snw_emitter_make(&text, glb ? SNW_EMIT_COMPACT : 2);
    sinew_status status =
        snw_tree_emit(draft->root, &json)
            ? snw_text_flush(&text, error)
            : SNW_FAIL(error, SINEW_ERROR_LIMIT, "JSON that is nested more than %u deep cannot be written",
                       SNW_EMIT_MAX_DEPTH);
    if (status == SINEW_OK) {
        status = glb ? write_glb(&text, in_chunk ? binary : (snw_bytes){0}, draft->chunks, writer, error)
                 : put(writer, text.bytes, text.size) ? SINEW_OK
                                                      : SINEW_ERROR_IO;
    }
    snw_text_free(&text);
    return status == SINEW_ERROR_IO ? SNW_FAIL(error, status, "the result could not be written") : status;
}
