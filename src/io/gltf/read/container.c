/* Tells glTF from GLB from anything else by content, and takes the container apart. */
#include "io/gltf/read/budget.h"
#include "io/gltf/read/parts.h"
#include "sinew/pack.h"

enum {
    HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    JSON_CHUNK = 0x4E4F534A,
    BINARY_CHUNK = 0x004E4942
};

static bool starts_with(snw_bytes bytes, const char *prefix) {
    const size_t size = strlen(prefix);
    return bytes.size >= size && memcmp(bytes.data, prefix, size) == 0;
}

static uint32_t word_at(const unsigned char *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

/* A copy in text mode, or git with `eol=crlf`, puts a CR before each LF. The chunks can still be found, but
 * the numbers in them have moved. */
static bool is_glb_with_added_returns(snw_bytes input) {
    if (input.size < HEADER_SIZE || !starts_with(input, "glTF") || word_at(input.data + 8) >= input.size) {
        return false;
    }
    const size_t length = word_at(input.data + 8);
    size_t line_ends = 0;
    bool any_inside = false;
    for (size_t i = 1; i < input.size; i++) {
        if (input.data[i] == '\n') {
            if (input.data[i - 1] != '\r') {
                return false;
            }
            line_ends++;
            any_inside = any_inside || i <= length;
        }
    }
    return any_inside && line_ends >= input.size - length;
}

#define CHANGED_LINE_ENDS "whose line ends were changed as if it were text: copy it again as a binary file"

/* What people most often have instead of a glTF. */
static const char *name_other_format(snw_bytes input) {
    static const char *const signatures[][2] = {
        {"version https://git-lfs", "a Git LFS pointer, not the model: fetch it with \"git lfs pull\""},
        {SINEW_PACK_MAGIC, "a sinew pack, not glTF: use the glTF that it was made from, or sinew_pack_load"},
        {"\x89SINEW", "a sinew pack " CHANGED_LINE_ENDS},
        {"Kaydara FBX", "FBX: export it as glTF 2.0"},
        {"; FBX", "FBX: export it as glTF 2.0"},
        {"BLENDER", "a Blender project: export it as glTF 2.0"},
        {"PK\3\4", "a ZIP archive: unpack it first"},
        {"\x1F\x8B", "compressed with gzip: unpack it first"},
        {"<", "HTML or XML, not glTF: a download may have saved the page instead of the model"},
        {"\xFF\xFE", "UTF-16 or UTF-32 text, but glTF must be UTF-8"},
        {"\xFE\xFF", "UTF-16 text, but glTF must be UTF-8"}};
    for (size_t i = 0; i < SNW_COUNT_OF(signatures); i++) {
        if (starts_with(input, signatures[i][0])) {
            return signatures[i][1];
        }
    }
    if (input.size >= 4 && memcmp(input.data, "\0\5\26\7", 4) == 0) {
        return "what macOS notes about another file: use the one whose name lacks the \"._\"";
    }
    if (is_glb_with_added_returns(input)) {
        return "a GLB " CHANGED_LINE_ENDS;
    }
    return input.size ? NULL : "empty";
}

static bool read_header(snw_document *document, snw_bytes input) {
    if (input.size < HEADER_SIZE) {
        snw_report(document, SNW_GLB_UNEXPECTED_END_OF_HEADER, NULL,
                   "the GLB is cut short: it ends at byte %zu, inside its header", input.size);
    } else if (!starts_with(input, "glTF")) {
        snw_report(document, SNW_GLB_INVALID_MAGIC, NULL, "the GLB does not start with \"glTF\"");
    } else if (word_at(input.data + 4) != 2) {
        snw_report(document, SNW_GLB_INVALID_VERSION, NULL,
                   "this is binary glTF %" PRIu32 ".0, and only glTF 2.0 can be read",
                   word_at(input.data + 4));
    } else if (word_at(input.data + 8) <= HEADER_SIZE) {
        snw_report(document, SNW_GLB_LENGTH_TOO_SMALL, NULL, "the GLB declares a length of %" PRIu32 " bytes",
                   word_at(input.data + 8));
    }
    return !document->fault;
}

/* Returns where the next chunk starts. */
static size_t read_chunk(snw_document *document, snw_bytes input, size_t at, snw_bytes *text) {
    const uint32_t length = word_at(input.data + at);
    const uint32_t type = word_at(input.data + at + 4);
    const size_t start = at + CHUNK_HEADER_SIZE;
    const snw_bytes chunk = {input.data + start, length < input.size - start ? length : input.size - start};
    if (length % 4) {
        snw_report(document, SNW_GLB_CHUNK_LENGTH_UNALIGNED, NULL,
                   "the chunk at byte %zu has a length of %" PRIu32 ", which is not a multiple of 4", at,
                   length);
    }
    if ((uint64_t)start + length > word_at(input.data + 8)) {
        snw_report(document, SNW_GLB_CHUNK_TOO_BIG, NULL, "the chunk at byte %zu ends past the GLB's length",
                   at);
    }
    if (at == HEADER_SIZE && type != JSON_CHUNK) {
        snw_report(document, SNW_GLB_UNEXPECTED_FIRST_CHUNK, NULL, "the GLB's first chunk is not JSON");
    }
    if (type == JSON_CHUNK && !length) {
        snw_report(document, SNW_GLB_EMPTY_CHUNK, NULL, "the GLB's JSON chunk is empty");
    }
    if (chunk.size < length) {
        snw_report(document, SNW_GLB_UNEXPECTED_END_OF_CHUNK_DATA, NULL,
                   "the GLB is cut short: the chunk at byte %zu has %zu of its %" PRIu32 " bytes", at,
                   chunk.size, length);
    }
    if (type == BINARY_CHUNK || (type == JSON_CHUNK && chunk.size == length)) {
        snw_bytes *kept = type == JSON_CHUNK ? text : &document->binary;
        if (kept->data) {
            snw_report(document, SNW_GLB_DUPLICATE_CHUNK, NULL,
                       "the chunk at byte %zu is the second of its type", at);
        } else {
            *kept = chunk;
        }
    }
    return start + chunk.size;
}

/* Returns the JSON chunk, which is empty only after a refusal. */
static snw_bytes read_glb(snw_document *document, snw_bytes input) {
    snw_bytes text = {0};
    if (!read_header(document, input)) {
        return text;
    }
    const uint32_t length = word_at(input.data + 8);
    size_t at = HEADER_SIZE;
    do {
        if (input.size - at < CHUNK_HEADER_SIZE) {
            snw_report(document, SNW_GLB_UNEXPECTED_END_OF_CHUNK_HEADER, NULL,
                       "the GLB is cut short: it ends at byte %zu, inside a chunk's header", input.size);
            return text;
        }
        at = read_chunk(document, input, at, &text);
    } while (at < length && at < input.size);
    if (length != input.size) {
        snw_report(document, SNW_GLB_LENGTH_MISMATCH, NULL, "the GLB declares %" PRIu32 " bytes, but has %zu",
                   length, input.size);
    }
    return text;
}

static void parse(snw_document *document, snw_bytes text) {
    if (starts_with(text, "\xEF\xBB\xBF")) {
        snw_report(document, SNW_INVALID_JSON, SNW_HARMLESS(NULL), "the JSON starts with a byte order mark");
        text = (snw_bytes){text.data + 3, text.size - 3};
    }
    bool padded = false;
    for (; text.size && text.data[text.size - 1] <= ' '; text.size--) {
        const unsigned char last = text.data[text.size - 1];
        if (last && !strchr(" \t\r\n", last)) {
            break;
        }
        padded = padded || !last;
    }
    sinew_error error;
    const sinew_status status = snw_json_parse(&document->arena, (const char *)text.data, text.size,
                                               document->limits.depth, &document->json, &error);
    if (document->arena.status != SINEW_OK) {
        return;
    }
    if (status == SINEW_ERROR_LIMIT) {
        snw_document_stop(document, NULL, error.message);
    } else if (status != SINEW_OK) {
        snw_report(document, SNW_INVALID_JSON, NULL, "%s", error.message);
    } else if (padded) {
        snw_report(document, SNW_INVALID_JSON, SNW_HARMLESS(NULL), "the JSON is padded with NUL, not spaces");
    }
}

void snw_read_container(snw_document *document, snw_bytes input) {
    const char *other = name_other_format(input);
    if (other) {
        snw_report(document, SNW_NOT_GLTF, NULL, "the file is %s", other);
        return;
    }
    /* No JSON starts with this letter, or holds the NULs of a GLB's version. */
    document->is_glb = input.data[0] == 'g' || (input.size >= HEADER_SIZE && word_at(input.data + 4) == 2);
    const snw_bytes text = document->is_glb ? read_glb(document, input) : input;
    if (text.size) {
        parse(document, text);
    }
}
