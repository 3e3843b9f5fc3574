#include "io/gltf/write/storage.h"

#include "io/gltf/import/materials.h"
#include "io/gltf/read/data.h"

#include <strings.h>

static sinew_status fetch_buffers(snw_document *document, sinew_error *error) {
    for (uint32_t i = 0; i < document->counts[SNW_BUFFERS]; i++) {
        if (snw_buffer_has_data(document, i) && !snw_buffer_data(document, (snw_range){i, 0, 0})) {
            SNW_TRY(snw_document_status(document, error));
            const snw_finding *fault = document->buffers[i].fault;
            const sinew_status status =
                fault->effect == SNW_EFFECT_REFUSE_IO ? SINEW_ERROR_IO : SINEW_ERROR_INVALID;
            snw_error_set(error, status, "a buffer cannot be embedded: %s", fault->message);
            snw_error_point(error, "%s", fault->pointer);
            return status;
        }
    }
    return SINEW_OK;
}

sinew_status snw_rewrite_init(snw_rewrite *rewrite, snw_loaded *loaded, sinew_error *error) {
    snw_document *document = &loaded->document;
    snw_arena *arena = &document->arena;
    *rewrite = (snw_rewrite){.draft = {.arena = arena, .binary = snw_text_make(loaded->options.allocator)},
                             .loaded = loaded,
                             .document = document};
    SNW_TRY(fetch_buffers(document, error));
    for (size_t list = SNW_VIEWS; list <= SNW_ACCESSORS; list++) {
        rewrite->pins[list] = SNW_NEW(arena, uint32_t, document->counts[list]);
        rewrite->fixed[list] = SNW_NEW(arena, bool, document->counts[list]);
    }
    rewrite->indivisible = SNW_NEW(arena, bool, document->counts[SNW_VIEWS]);
    rewrite->retired = SNW_NEW(arena, bool, document->counts[SNW_ACCESSORS]);
    rewrite->emptied = SNW_NEW(arena, bool, document->counts[SNW_VIEWS]);
    rewrite->draft.root = snw_tree_copy(snw_tree_make(arena), "", document->json);
    if (!rewrite->draft.root) {
        return snw_arena_failure(arena, error);
    }
    snw_rewrite_find_pins(rewrite);
    return SINEW_OK;
}

static void warn_of_image(const snw_rewrite *rewrite, const snw_finding *fault) {
    const sinew_load_options *options = &rewrite->loaded->options;
    sinew_error text;
    snw_error_set(&text, SINEW_OK, "the image keeps its URI: %s", fault->message);
    if (options->warn) {
        options->warn(options->warn_user,
                      &(sinew_warning){snw_rules[fault->rule].code, fault->pointer, text.message});
    }
}

static void embed_image(snw_rewrite *rewrite, uint32_t index, snw_json image, bool glb) {
    snw_document *document = rewrite->document;
    snw_buffer file = {.uri = snw_json_get(image, "uri"), .length = UINT64_MAX};
    const bool is_inside = strncasecmp(snw_json_text(file.uri).bytes, "data:", strlen("data:")) == 0;
    if (snw_json_type_of(file.uri) != SNW_JSON_STRING || (is_inside && !glb)) {
        return;
    }
    snw_read_uri(document, SNW_AT(SNW_OBJECT(NULL, "images", index, &file), "uri"), &file);
    const char *type = snw_image_type(file.bytes);
    snw_branch *json = snw_tree_at(rewrite->draft.root, "images/%u", index);
    if (file.fault) {
        warn_of_image(rewrite, file.fault);
    } else if (glb && type) {
        snw_tree_remove(json, "uri");
        snw_tree_integer(json, "bufferView",
                         snw_draft_view(&rewrite->draft, SINEW_NONE, file.bytes.data, file.bytes.size, 0));
        if (!snw_tree_find(json, "mimeType")) {
            snw_tree_string(json, "mimeType", type);
        }
    } else if (!is_inside) {
        snw_draft_embed(json, type ? type : SNW_BUFFER_TYPE, file.bytes);
    }
    if (file.from_host && document->options.files->release) {
        document->options.files->release(document->options.files->user, file.bytes.data);
    }
}

snw_bytes snw_unknown_chunks(snw_document *document) {
    const snw_bytes input = document->input;
    unsigned char *kept = NULL;
    size_t size = 0;
    uint32_t length = 0;
    if (document->is_glb) {
        memcpy(&length, input.data + 8, sizeof length);
    }
    const size_t end = length < input.size ? length : input.size;
    for (size_t at = 12; at + 8 <= end; at += 8 + (size_t)length) {
        const unsigned char *chunk = input.data + at;
        memcpy(&length, chunk, sizeof length);
        if (length > end - at - 8) {
            break;
        }
        if (memcmp(chunk + 4, "JSON", 4) == 0 || memcmp(chunk + 4, "BIN", 4) == 0) {
            continue;
        }
        kept = kept ? kept : SNW_NEW(&document->arena, unsigned char, 2 * (end - at));
        const uint32_t padded = (uint32_t)snw_round_up(length, 4);
        if (kept) {
            memcpy(kept + size, chunk, 8 + (size_t)length);
            memcpy(kept + size, &padded, sizeof padded);
            size += 8 + (size_t)padded;
        }
    }
    return (snw_bytes){kept, size};
}

sinew_status snw_rewrite_finish(snw_rewrite *rewrite, bool glb, const sinew_writer *writer,
                                sinew_error *error) {
    snw_document *document = rewrite->document;
    snw_json_cursor image = snw_json_items(snw_json_get(document->json, "images"));
    for (uint32_t i = 0; snw_json_next_item(&image); i++) {
        embed_image(rewrite, i, image.value, glb);
    }
    snw_rewrite_renumber(rewrite);
    rewrite->draft.chunks = snw_unknown_chunks(document);
    SNW_TRY(snw_document_status(document, error));
    return snw_draft_write(&rewrite->draft, glb, writer, error);
}
