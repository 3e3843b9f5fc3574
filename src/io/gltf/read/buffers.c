/* Fetches a buffer: from the GLB, from a data: URI, or from a file that the root holds. */
#include "io/gltf/read/budget.h"
#include "io/gltf/read/data.h"
#include "io/gltf/read/disk.h"

#include <strings.h>

/* The position of a character in an alphabet, or -1. */
static int position_in(const char *alphabet, char c) {
    const char *found = c ? strchr(alphabet, c) : NULL;
    return found ? (int)(found - alphabet) : -1;
}

static void decode_base64(snw_document *document, const snw_place *place, snw_json_string uri,
                          snw_bytes *out) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    static const char marker[] = ";base64,";
    const char *text = strstr(uri.bytes, marker);
    if (!text) {
        snw_report(document, SNW_INVALID_URI, place, "the data: URI is not in base64");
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
            snw_report(document, SNW_INVALID_URI, place, "the data: URI is not valid base64 at character %zu",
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

/* Undoes percent-encoding, once. NULL after a fault. */
static const char *decode_path(snw_document *document, const snw_place *place, snw_json_string uri) {
    char *path = SNW_NEW(&document->arena, char, uri.size + 1);
    if (!path) {
        return NULL;
    }
    const char *oddity = NULL;
    size_t size = 0;
    for (size_t i = 0; i < uri.size; i++) {
        char c = uri.bytes[i];
        if (c == '%' && hex_digit(uri.bytes[i + 1]) >= 0 && hex_digit(uri.bytes[i + 2]) >= 0) {
            c = (char)(16 * hex_digit(uri.bytes[i + 1]) + hex_digit(uri.bytes[i + 2]));
            i += 2;
        } else if (c == '%') {
            oddity = "a bare percent sign, which is read as itself";
        }
        if (c == '\\') {
            oddity = "a backslash, which is read as a slash";
            c = '/';
        }
        path[size++] = c;
    }
    if (!size || strlen(path) != size) {
        snw_report(document, SNW_INVALID_URI, place, "the URI %s", size ? "holds a NUL" : "is empty");
        return NULL;
    }
    if (oddity) {
        snw_report(document, SNW_INVALID_URI, SNW_HARMLESS(place), "the URI \"%s\" has %s", uri.bytes,
                   oddity);
    }
    return path;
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

static void report_outside(snw_document *document, const snw_place *place, const char *path) {
    snw_report(document, SNW_URI_NOT_ALLOWED, place, "\"%s\" is outside %s", path,
               document->root ? "the root folder" : "the model's folder; name a wider root to allow it");
}

static void read_from_host(snw_document *document, const snw_place *place, const char *path,
                           snw_buffer *buffer) {
    const void *data = NULL;
    size_t size = 0;
    if (*path == '/') {
        report_outside(document, place, path);
    } else if (document->files->read(document->files->user, path, &data, &size)) {
        buffer->bytes = (snw_bytes){data, data ? size : 0};
        buffer->from_host = true;
        if (SNW_WITHIN(document, place, file_bytes, size, "bytes in the file")) {
            snw_document_charge(document, size, 1);
        }
    } else {
        snw_report(document, SNW_IO_ERROR, place, "cannot read \"%s\": the host does not have it", path);
    }
}

static void read_from_disk(snw_document *document, const snw_place *place, const char *path,
                           snw_buffer *buffer) {
    const char *root = document->root ? document->root : document->folder;
    const char *real = NULL;
    sinew_error error;
    sinew_status status = snw_disk_resolve(&document->arena, document->folder, root, path, &real, &error);
    if (real) {
        status = snw_document_read_disk(document, place, real, path, buffer->length, &buffer->bytes, &error);
    }
    if (status != SINEW_OK) {
        snw_report(document, SNW_IO_ERROR, place, "%s", error.message);
    } else if (!real) {
        report_outside(document, place, path);
    }
}

void snw_read_uri(snw_document *document, const snw_place *place, snw_buffer *buffer) {
    const snw_json_string uri = snw_json_text(buffer->uri);
    if (strncasecmp(uri.bytes, "data:", strlen("data:")) == 0) {
        decode_base64(document, place, uri, &buffer->bytes);
        return;
    }
    const char *path = decode_path(document, place, uri);
    if (!path) {
        return;
    }
    if (is_remote(path)) {
        snw_report(document, SNW_URI_NOT_ALLOWED, place,
                   "\"%s\" is not a relative path, and nothing is fetched from elsewhere", uri.bytes);
    } else if (!document->root && climbs_out(path)) {
        report_outside(document, place, path);
    } else if (document->files) {
        read_from_host(document, place, path, buffer);
    } else if (document->folder) {
        read_from_disk(document, place, path, buffer);
    } else {
        snw_report(document, SNW_IO_ERROR, place,
                   "cannot read \"%s\": a model in memory needs the option `files` for its buffers", path);
    }
}

bool snw_buffer_has_data(const snw_document *document, uint32_t index) {
    return snw_json_exists(document->buffers[index].uri) || (index == 0 && document->binary.data);
}

static void fetch(snw_document *document, const snw_place *place, snw_buffer *buffer) {
    if (!snw_buffer_has_data(document, place->index)) {
        snw_report(document,
                   document->is_glb && place->index == 0 ? SNW_BUFFER_MISSING_GLB_DATA
                                                         : SNW_BUFFER_WITHOUT_DATA,
                   place, "the buffer has no URI and no binary chunk");
    } else if (snw_json_exists(buffer->uri)) {
        snw_read_uri(document, SNW_AT(place, "uri"), buffer);
    } else {
        buffer->bytes = document->binary;
    }
    if (!buffer->fault && buffer->bytes.size < buffer->length) {
        snw_report(document, SNW_BUFFER_BYTE_LENGTH_MISMATCH, place,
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
