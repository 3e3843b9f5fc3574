#include "io/gltf/write/storage.h"

#include "io/gltf/read/data.h"
#include "io/gltf/write/container.h"

#include <strings.h>

#define BUFFER_TYPE "application/octet-stream"

snw_json *snw_list_items(snw_arena *arena, snw_json array) {
    snw_json *items = SNW_NEW(arena, snw_json, snw_json_count(array));
    snw_json_cursor item = snw_json_items(array);
    for (size_t i = 0; items && snw_json_next_item(&item); i++) {
        items[i] = item.value;
    }
    return items;
}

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
    const snw_text empty = snw_text_make(loaded->options.allocator);
    *rewrite = (snw_rewrite){.loaded = loaded,
                             .document = document,
                             .view_count = document->counts[SNW_VIEWS],
                             .binary = empty,
                             .new_views = empty,
                             .scratch = empty};
    SNW_TRY(fetch_buffers(document, error));
    for (int list = SNW_BUFFERS; list <= SNW_ACCESSORS; list++) {
        rewrite->items[list] = snw_list_items(arena, document->lists[list]);
        rewrite->pinned[list] = SNW_NEW(arena, bool, document->counts[list]);
    }
    rewrite->retired = SNW_NEW(arena, bool, document->counts[SNW_ACCESSORS]);
    rewrite->emptied = SNW_NEW(arena, bool, document->counts[SNW_VIEWS]);
    if (!snw_editor_init(&rewrite->editor, arena, document->json)) {
        return snw_arena_failure(arena, error);
    }
    snw_rewrite_find_pins(rewrite);
    return SINEW_OK;
}

void snw_rewrite_free(snw_rewrite *rewrite) {
    snw_text_free(&rewrite->binary);
    snw_text_free(&rewrite->new_views);
    snw_text_free(&rewrite->scratch);
}

void snw_rewrite_edit(snw_rewrite *rewrite, snw_json container, const char *key) {
    if (rewrite->scratch.status != SINEW_OK) {
        rewrite->document->arena.status = SINEW_ERROR_OUT_OF_MEMORY;
    }
    snw_edit(&rewrite->editor, container, key, snw_text_string(&rewrite->scratch));
    snw_text_clear(&rewrite->scratch);
}

void snw_rewrite_embed(snw_rewrite *rewrite, snw_json buffer, snw_bytes bytes) {
    snw_write_data_uri(&rewrite->scratch, BUFFER_TYPE, bytes);
    snw_rewrite_edit(rewrite, buffer, "uri");
}

uint32_t snw_rewrite_store(snw_rewrite *rewrite, snw_bytes bytes, uint32_t wanted) {
    const size_t offset = snw_round_up(rewrite->binary.size, 4);
    snw_text_repeat(&rewrite->binary, 0, offset - rewrite->binary.size);
    snw_text_bytes(&rewrite->binary, bytes.data, bytes.size);
    if (wanted != SINEW_NONE && rewrite->emptied[wanted]) {
        const snw_json view = rewrite->items[SNW_VIEWS][wanted];
        rewrite->emptied[wanted] = false;
        snw_edit_number(&rewrite->editor, view, "buffer", rewrite->home_index);
        snw_edit_number(&rewrite->editor, view, "byteOffset", offset);
        snw_edit_number(&rewrite->editor, view, "byteLength", bytes.size);
        return wanted;
    }
    snw_text_printf(&rewrite->new_views, "%s{\"buffer\":%" PRIu32 ",\"byteOffset\":%zu,\"byteLength\":%zu}",
                    rewrite->new_views.size ? "," : "", rewrite->home_index, offset, bytes.size);
    return rewrite->view_count++;
}

/* NULL for a format that glTF and its extensions do not use. */
static const char *image_type(snw_bytes bytes) {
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
    const char *type = image_type(file.bytes);
    if (file.fault) {
        warn_of_image(rewrite, file.fault);
    } else if (glb && type) {
        snw_edit(&rewrite->editor, image, "uri", NULL);
        snw_edit_number(&rewrite->editor, image, "bufferView",
                        snw_rewrite_store(rewrite, file.bytes, SINEW_NONE));
        if (!snw_json_exists(snw_json_get(image, "mimeType"))) {
            snw_text_printf(&rewrite->scratch, "\"%s\"", type);
            snw_rewrite_edit(rewrite, image, "mimeType");
        }
    } else if (!is_inside) {
        snw_write_data_uri(&rewrite->scratch, type ? type : BUFFER_TYPE, file.bytes);
        snw_rewrite_edit(rewrite, image, "uri");
    }
    if (file.from_host && document->options.files->release) {
        document->options.files->release(document->options.files->user, file.bytes.data);
    }
}

/* Adds items, with commas between them, to a list that the file may lack. */
static void extend_list(snw_rewrite *rewrite, snw_collection list, const char *key, const snw_text *items) {
    const snw_json array = rewrite->document->lists[list];
    if (items->status != SINEW_OK) {
        rewrite->document->arena.status = SINEW_ERROR_OUT_OF_MEMORY;
    } else if (items->size && snw_json_exists(array)) {
        snw_edit(&rewrite->editor, array, NULL, items->bytes);
    } else if (items->size) {
        snw_text_char(&rewrite->scratch, '[');
        snw_text_add(&rewrite->scratch, items->bytes);
        snw_text_char(&rewrite->scratch, ']');
        snw_rewrite_edit(rewrite, rewrite->document->json, key);
    }
}

static void describe_home(snw_rewrite *rewrite, snw_bytes bytes, bool in_chunk) {
    if (rewrite->home != SINEW_NONE) {
        const snw_json buffer = rewrite->items[SNW_BUFFERS][rewrite->home];
        snw_edit_number(&rewrite->editor, buffer, "byteLength", bytes.size);
        if (in_chunk) {
            snw_edit(&rewrite->editor, buffer, "uri", NULL);
        } else {
            snw_rewrite_embed(rewrite, buffer, bytes);
        }
    } else if (bytes.size) {
        snw_text buffer = snw_text_make(rewrite->loaded->options.allocator);
        snw_text_printf(&buffer, "{\"byteLength\":%zu", bytes.size);
        if (!in_chunk) {
            snw_text_add(&buffer, ",\"uri\":");
            snw_write_data_uri(&buffer, BUFFER_TYPE, bytes);
        }
        snw_text_char(&buffer, '}');
        extend_list(rewrite, SNW_BUFFERS, "buffers", &buffer);
        snw_text_free(&buffer);
    }
}

sinew_status snw_rewrite_finish(snw_rewrite *rewrite, bool glb, const sinew_writer *writer,
                                sinew_error *error) {
    snw_document *document = rewrite->document;
    snw_json_cursor image = snw_json_items(snw_json_get(document->json, "images"));
    for (uint32_t i = 0; snw_json_next_item(&image); i++) {
        embed_image(rewrite, i, image.value, glb);
    }
    if (rewrite->binary.status != SINEW_OK) {
        return SNW_OUT_OF_MEMORY(error);
    }
    const snw_bytes bytes = {(const unsigned char *)rewrite->binary.bytes, rewrite->binary.size};
    const bool in_chunk = glb && rewrite->home_index == 0;
    describe_home(rewrite, bytes, in_chunk);
    extend_list(rewrite, SNW_VIEWS, "bufferViews", &rewrite->new_views);
    snw_write_json(&rewrite->editor, document->json, glb ? 0 : 2, &rewrite->scratch);
    SNW_TRY(snw_document_status(document, error));
    return snw_write_container(&rewrite->scratch, in_chunk ? bytes : (snw_bytes){0}, glb, writer, error);
}
