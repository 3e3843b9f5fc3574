/* Parsing, and the searches that are too long to inline. */
#include "io/json/json.h"

#include "runtime/base/error.h"

enum {
    DEEPEST = 1024 /* The parser recurses, and a thread's stack may be small. */
};

/* What people type, and other formats allow, where the parser stopped. NULL if it is none of these. */
static const char *common_mistake(const char *text, const char *at, const char *end) {
    static const char *const mistakes[][2] = {
        {"//", "JSON allows no comments"},
        {"/*", "JSON allows no comments"},
        {"#", "JSON allows no comments"},
        {"'", "strings and keys need double quotes"},
        {"\xE2\x80\x9C", "strings and keys need straight quotes, not curly ones"},
        {"\xE2\x80\x9D", "strings and keys need straight quotes, not curly ones"},
        {"\xC2\xA0", "this is a no-break space, where JSON needs a plain one"},
        {"```", "this is a Markdown fence, which is no part of the JSON"},
        {"NaN", "JSON has no NaN"},
        {"Infinity", "JSON has no infinity"},
        {"-Infinity", "JSON has no infinity"}};
    for (size_t i = 0; i < SNW_COUNT_OF(mistakes); i++) {
        const size_t size = strlen(mistakes[i][0]);
        if ((size_t)(end - at) >= size && memcmp(at, mistakes[i][0], size) == 0) {
            return mistakes[i][1];
        }
    }
    if (at == end) {
        return "the text ends too soon";
    }
    const char *before = at;
    while (before > text && (unsigned char)before[-1] <= ' ') {
        before--;
    }
    const bool closes = *at == ']' || *at == '}';
    return closes && before > text && before[-1] == ',' ? "JSON allows no comma after the last item" : NULL;
}

static bool is_in_number(char c) {
    return c && strchr("0123456789+-.", c);
}

static sinew_status explain(const char *text, const snw_json_job *job, sinew_error *error) {
    /* A byte order mark, or a NUL in either half of the first character. */
    if (job->size > 1 &&
        (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2) || !text[0] != !text[1])) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID,
                        "the file is not UTF-8 text: it may be UTF-16, or another format");
    }
    const char *at = text + job->fault_offset;
    const char *end = text + job->size;
    const char *fault = job->fault;
    /* The parser stops inside a malformed number, and people look for its start. */
    const bool in_number = at < end && at > text && is_in_number(at[-1]) &&
                           (is_in_number(*at) || *at == 'I' || (at[-1] == '.' && *at > ' '));
    for (; in_number && at > text && is_in_number(at[-1]); at--) {
        fault = "this number is malformed or too large";
    }
    size_t line = 1;
    size_t column = 1;
    for (const char *c = text; c < at; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + (((unsigned char)*c & 0xC0) != 0x80);
    }
    const char *mistake = common_mistake(text, at, end);
    return SNW_FAIL(error, SINEW_ERROR_INVALID, "invalid JSON at line %zu, column %zu: %s", line, column,
                    mistake ? mistake : fault);
}

enum {
    SURVEY_WIDTH = 32
};

/* Counts of one byte, for each position in a run of bytes, let the compiler vectorise the loop. */
typedef struct tally {
    uint8_t marks[SURVEY_WIDTH], special[SURVEY_WIDTH];
} tally;

static inline void count_bytes(const char *text, size_t count, tally *sums) {
    for (size_t i = 0; i < count; i++) {
        const uint8_t c = (uint8_t)text[i];
        sums->marks[i] = (uint8_t)(sums->marks[i] + (c == ',') + ((c | 0x20) == '{'));
        sums->special[i] |= (uint8_t)(c | (c == '\\' ? 0xFF : 0));
    }
}

/* Every value but the root follows a comma or an opening bracket. */
static size_t survey(const char *text, size_t size, bool *is_plain) {
    size_t values = 1;
    uint8_t special = 0;
    for (const char *end = text + size; text < end;) {
        tally sums = {{0}, {0}};
        for (int run = 0; run < 254 && end - text >= SURVEY_WIDTH; run++, text += SURVEY_WIDTH) {
            count_bytes(text, SURVEY_WIDTH, &sums);
        }
        if (end - text < SURVEY_WIDTH) {
            count_bytes(text, (size_t)(end - text), &sums);
            text = end;
        }
        for (size_t i = 0; i < SURVEY_WIDTH; i++) {
            values += sums.marks[i];
            special |= sums.special[i];
        }
    }
    *is_plain = special < 0x80;
    return values;
}

sinew_status snw_json_parse(snw_arena *arena, const char *text, size_t size, uint64_t depth, snw_json *root,
                            sinew_error *error) {
    *root = (snw_json){0};
    snw_json_job job = {.size = size, .depth = depth < DEEPEST ? (size_t)depth : DEEPEST};
    const size_t count = survey(text, size, &job.is_plain);
    const uint64_t bytes = (uint64_t)count * sizeof *job.nodes + size + 1;
    if (bytes > UINT32_MAX) {
        return SNW_FAIL(error, SINEW_ERROR_LIMIT, "the parsed JSON needs over 4 GiB, which no limit allows");
    }
    job.nodes = snw_arena_uninitialised(arena, (size_t)bytes, 1);
    if (!job.nodes) {
        return snw_arena_failure(arena, error);
    }
    job.text = memcpy(job.nodes + count, text, size);
    job.text[size] = '\0';
    const sinew_status status = snw_json_fill_nodes(&job);
    if (status == SINEW_ERROR_LIMIT) {
        return SNW_FAIL(error, status, "the JSON is nested deeper than the limit of %zu (depth)", job.depth);
    }
    root->node = status == SINEW_OK ? job.nodes : NULL;
    return status == SINEW_OK ? status : explain(text, &job, error);
}

snw_json snw_json_get(snw_json object, const char *key) {
    snw_json found = {0};
    for (snw_json_cursor member = snw_json_members(object); snw_json_next_member(&member);) {
        if (snw_json_equals(member.key, key)) {
            found = member.value;
        }
    }
    return found;
}

snw_json snw_json_next_value(snw_json container, snw_json previous) {
    const snw_json_node *next = previous.node ? previous.node + 1 : container.node;
    return (snw_json){container.node && next < snw_json_after(container) ? next : NULL};
}

snw_json snw_json_next_object(snw_json container, snw_json previous) {
    do {
        previous = snw_json_next_value(container, previous);
    } while (previous.node && previous.node->type != SNW_JSON_OBJECT);
    return previous;
}

const char *snw_json_name(snw_arena *arena, snw_json_string text) {
    if (strlen(text.bytes) == text.size) {
        return text.bytes;
    }
    unsigned char *name = snw_arena_zeroed(arena, text.size + 1, 2);
    for (size_t i = 0, size = 0; name && i < text.size; i++) {
        if (text.bytes[i]) {
            name[size++] = (unsigned char)text.bytes[i];
        } else {
            name[size++] = 0xC0;
            name[size++] = 0x80;
        }
    }
    return (const char *)name;
}

const char *snw_json_type_name(snw_json_type type) {
    static const char *const names[] = {"nothing",  "null",     "a boolean", "a number",
                                        "a string", "an array", "an object"};
    return names[type];
}
