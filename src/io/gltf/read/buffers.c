/* Fetches a buffer: from the GLB, from a data: URI, or from a file that the root holds. */
#include "io/gltf/read/budget.h"
#include "io/gltf/read/data.h"
#include "io/gltf/read/disk.h"
#include "io/gltf/read/parts.h"

#include <strings.h>

/* The position of a character in an alphabet, or -1. */
static int position_in(const char *alphabet, char c) {
    const char *found = c ? strchr(alphabet, c) : NULL;
    return found ? (int)(found - alphabet) : -1;
}

static void decode_base64(snw_document *document, const snw_json_path *where, snw_json_string uri,
                          snw_bytes *out) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    static const char marker[] = ";base64,";
    const char *text = strstr(uri.bytes, marker);
    if (!text) {
        snw_report(document, SNW_INVALID_URI, where, "the data: URI is not in base64");
        return;
    }
    text += sizeof marker - 1;
    size_t length = uri.size - (size_t)(text - uri.bytes);
    while (length && text[length - 1] == '=') {
        length--;
    }
    uint8_t sextets[UINT8_MAX + 1];
    memset(sextets, UINT8_MAX, sizeof sextets);
    for (size_t i = 0; alphabet[i]; i++) {
        sextets[(unsigned char)alphabet[i]] = (uint8_t)i;
    }
    unsigned char *data = snw_arena_uninitialised(&document->arena, length / 4 + 1, 3);
    size_t size = 0;
    uint32_t bits = 0;
    for (size_t i = 0; data && i < length; i++) {
        const uint8_t sextet = sextets[(unsigned char)text[i]];
        if (sextet == UINT8_MAX) {
            snw_report(document, SNW_INVALID_URI, where, "the data: URI is not valid base64 at character %zu",
                       i);
            return;
        }
        bits = bits << 6 | sextet;
        if (i % 4) {
            data[size++] = (unsigned char)(bits >> (6 - 2 * (i % 4)));
        }
    }
    *out = (snw_bytes){data, size};
}

static int hex_digit(char c) {
    const int position = position_in("0123456789abcdefABCDEF", c);
    return position < 16 ? position : position - 6;
}

/* Undoes percent-encoding, once. NULL if the result is empty or holds a NUL, or the arena failed. */
static const char *decode_path(snw_arena *arena, snw_json_string uri, const char **oddity) {
    char *path = SNW_NEW(arena, char, uri.size + 1);
    size_t size = 0;
    for (size_t i = 0; path && i < uri.size; i++) {
        char c = uri.bytes[i];
        if (c == '%' && hex_digit(uri.bytes[i + 1]) >= 0 && hex_digit(uri.bytes[i + 2]) >= 0) {
            c = (char)(16 * hex_digit(uri.bytes[i + 1]) + hex_digit(uri.bytes[i + 2]));
            i += 2;
        } else if (c == '%') {
            *oddity = "a bare percent sign, which is read as itself";
        }
        if (c == '\\') {
            *oddity = "a backslash, which is read as a slash";
            c = '/';
        }
        path[size++] = c;
    }
    return size && strlen(path) == size ? path : NULL;
}

static bool is_data_uri(snw_json_string uri) {
    return strncasecmp(uri.bytes, "data:", strlen("data:")) == 0;
}

/* A scheme, a drive letter or a host. */
static bool is_remote(const char *path) {
    return path[strcspn(path, ":/")] == ':' || strncmp(path, "//", 2) == 0;
}

/* Whether a path, by its spelling alone, leaves the folder that it starts in. */
static bool climbs_out(const char *path) {
    if (*path == '/') {
        return true;
    }
    for (ptrdiff_t depth = 0; *path; path += *path == '/') {
        const size_t size = strcspn(path, "/");
        if (size == 2 && strncmp(path, "..", 2) == 0) {
            depth--;
        } else if (size > 1 || (size == 1 && *path != '.')) {
            depth++;
        }
        if (depth < 0) {
            return true;
        }
        path += size;
    }
    return false;
}

static void report_outside(snw_document *document, const snw_json_path *where, const char *path) {
    snw_report(document, SNW_URI_NOT_ALLOWED, where, "\"%s\" is outside %s", path,
               document->options.root ? "the root folder"
                                      : "the model's folder; name a wider root to allow it");
}

/* A file raises the limits once, however many buffers name it. */
static bool is_first_use(snw_document *document, const char *path) {
    const uint32_t next = (uint32_t)document->counted_files.count;
    return snw_map_add(&document->counted_files, &document->arena, path, strlen(path), next) == next;
}

static void read_from_host(snw_document *document, const snw_json_path *where, const char *path,
                           snw_buffer *buffer) {
    const void *data = NULL;
    size_t size = 0;
    if (*path == '/') {
        report_outside(document, where, path);
    } else if (document->options.files->read(document->options.files->user, path, &data, &size)) {
        buffer->bytes = (snw_bytes){data, data ? size : 0};
        buffer->from_host = true;
        if (is_first_use(document, path) && !strstr(path, "./") && !strstr(path, "//")) {
            snw_document_add_input(document, buffer->bytes.size);
        }
        if (SNW_WITHIN(document, where, file_bytes, size, "bytes in the file")) {
            snw_document_reserve(document, size, 1);
        }
    } else {
        snw_report(document, SNW_IO_ERROR, where, "cannot read \"%s\": the host does not have it", path);
    }
}

static sinew_status resolve(snw_document *document, const char *path, const char **out, sinew_error *error) {
    const char *root = document->options.root ? document->options.root : document->folder;
    return snw_disk_resolve(&document->arena, document->folder, root, path, out, error);
}

static void read_from_disk(snw_document *document, const snw_json_path *where, const char *path,
                           snw_buffer *buffer) {
    const char *real = NULL;
    sinew_error error;
    sinew_status status = resolve(document, path, &real, &error);
    if (real) {
        status = snw_document_read_disk(document, where, real, path, buffer->length, &buffer->bytes, &error);
    }
    if (status != SINEW_OK) {
        snw_report(document, SNW_IO_ERROR, where, "%s", error.message);
    } else if (!real) {
        report_outside(document, where, path);
    }
}

void snw_read_uri(snw_document *document, const snw_json_path *where, snw_buffer *buffer) {
    const snw_json_string uri = snw_json_text(buffer->uri);
    if (is_data_uri(uri)) {
        decode_base64(document, where, uri, &buffer->bytes);
        return;
    }
    const char *oddity = NULL;
    const char *path = decode_path(&document->arena, uri, &oddity);
    if (!path) {
        snw_report(document, SNW_INVALID_URI, where, "the URI %s", uri.size ? "holds a NUL" : "is empty");
        return;
    }
    if (oddity) {
        snw_report(document, SNW_INVALID_URI, SNW_HARMLESS(where), "the URI \"%s\" has %s", uri.bytes,
                   oddity);
    }
    if (is_remote(path)) {
        snw_report(document, SNW_URI_NOT_ALLOWED, where,
                   "\"%s\" is not a relative path, and nothing is fetched from elsewhere", uri.bytes);
    } else if (!document->options.root && climbs_out(path)) {
        report_outside(document, where, path);
    } else if (document->options.files) {
        read_from_host(document, where, path, buffer);
    } else if (document->folder) {
        read_from_disk(document, where, path, buffer);
    } else {
        snw_report(document, SNW_IO_ERROR, where,
                   "cannot read \"%s\": a model in memory needs the option `files` for its buffers", path);
    }
}

bool snw_buffer_has_data(const snw_document *document, uint32_t index) {
    return snw_json_exists(document->buffers[index].uri) || (index == 0 && document->binary.data);
}

static void fetch(snw_document *document, const snw_json_path *where, snw_buffer *buffer) {
    if (!snw_buffer_has_data(document, where->index)) {
        snw_report(document,
                   document->is_glb && where->index == 0 ? SNW_BUFFER_MISSING_GLB_DATA
                                                         : SNW_BUFFER_WITHOUT_DATA,
                   where, "the buffer has no URI and no binary chunk");
    } else if (snw_json_exists(buffer->uri)) {
        snw_read_uri(document, SNW_AT(where, "uri"), buffer);
    } else {
        buffer->bytes = document->binary;
    }
    if (!buffer->fault && buffer->bytes.size < buffer->length) {
        snw_report(document, SNW_BUFFER_BYTE_LENGTH_MISMATCH, where,
                   "the buffer is cut short: it has %zu of its %" PRIu64 " bytes", buffer->bytes.size,
                   buffer->length);
    }
}

const unsigned char *snw_buffer_data(snw_document *document, snw_range range) {
    snw_buffer *buffer = &document->buffers[range.source];
    if (!buffer->fault && !buffer->bytes.data && document->arena.status == SINEW_OK) {
        fetch(document, SNW_OBJECT(NULL, "buffers", range.source, buffer), buffer);
    }
    return buffer->fault || document->arena.status != SINEW_OK ? NULL : buffer->bytes.data + range.offset;
}

/* The real path of the file on the disk that a URI names, told to `uses_file`. NULL if it cannot be read. */
static const char *find_file(snw_document *document, snw_json uri) {
    const snw_json_string text = snw_json_text(uri);
    const char *oddity = NULL, *real = NULL;
    const char *path = is_data_uri(text) ? NULL : decode_path(&document->arena, text, &oddity);
    if (!path || is_remote(path) || (!document->options.root && climbs_out(path))) {
        return NULL;
    }
    if (resolve(document, path, &real, NULL) == SINEW_OK && real && document->options.uses_file) {
        document->options.uses_file(document->options.uses_file_user, real);
    }
    return real;
}

void snw_survey_files(snw_document *document) {
    const bool on_disk = document->folder && !document->options.files;
    const bool is_watched = on_disk && document->options.uses_file;
    for (uint32_t i = 0; i < document->counts[SNW_BUFFERS] && document->arena.status == SINEW_OK; i++) {
        const snw_buffer *buffer = &document->buffers[i];
        const bool is_large = snw_json_exists(buffer->uri) && buffer->length >= 1 << 20;
        const char *real = is_watched || (on_disk && is_large) ? find_file(document, buffer->uri) : NULL;
        if (is_large && real && is_first_use(document, real)) {
            const uint64_t size = snw_disk_size(real);
            snw_document_add_input(document, size < buffer->length ? size : buffer->length);
        } else if (is_large && document->options.files && !document->options.limits.decoded_bytes &&
                   !is_data_uri(snw_json_text(buffer->uri))) {
            snw_buffer_data(document,
                            (snw_range){.source = i}); /* The host gives no size without the bytes. */
        }
    }
    snw_json_cursor image =
        snw_json_items(is_watched ? snw_json_get(document->json, "images") : (snw_json){0});
    while (snw_json_next_item(&image)) {
        find_file(document, snw_json_get(image.value, "uri"));
    }
}
