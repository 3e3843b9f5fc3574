/* Parsing, and the walks that are too long to inline. */
#include "io/json/json.h"

#include "io/json/syntax.h"
#include "runtime/base/error.h"

#include <stdlib.h>

static bool is_past_64_bits(const char *number, size_t length) {
    const bool negative = *number == '-';
    const char *most = negative ? "-9223372036854775808" : "18446744073709551615";
    return negative + strspn(number + negative, "0123456789") == length &&
           (length > strlen(most) || (length == strlen(most) && memcmp(number, most, length) > 0));
}

/* The parser refuses an integer beyond 64 bits, which JSON allows. Ending it in "e2" in place of its last two
 * digits keeps its length and a double's precision. True if there was one. */
static bool round_long_integers(char *text, size_t size) {
    bool found = false;
    bool quoted = false;
    for (size_t at = 0; at < size; at++) {
        if (quoted || text[at] == '"') {
            quoted = quoted != (text[at] == '"');
            at += text[at] == '\\';
            continue;
        }
        const size_t length = strspn(text + at, "0123456789+-.eE");
        if (length && is_past_64_bits(text + at, length)) {
            text[at + length - 2] = 'e';
            text[at + length - 1] = '2';
            found = true;
        }
        at += length ? length - 1 : 0;
    }
    return found;
}

static sinew_status parse_again(const char *text, size_t size, size_t depth, snw_json_tree *tree,
                                sinew_error *error) {
    char *copy = calloc(size + SNW_JSON_PADDING, 1);
    if (!copy) {
        return SINEW_ERROR_OUT_OF_MEMORY;
    }
    memcpy(copy, text, size);
    sinew_status status = round_long_integers(copy, size)
                              ? snw_simdjson_parse(copy, size, SNW_JSON_PADDING, depth, tree)
                              : SINEW_ERROR_INVALID;
    if (status == SINEW_ERROR_INVALID) {
        status = snw_json_explain(copy, size, depth, error);
    }
    free(copy);
    return status;
}

/* The parser reserves room for the worst text of a size, and touches only what this one needs. A long text is
 * mostly data: URIs, so it is worth a look: each value follows a character that base64 lacks. */
uint64_t snw_json_cost(const char *text, size_t size) {
    const size_t long_text = (size_t)16 << 20;
    const uint64_t worst = 15 * (uint64_t)size;
    if (size < long_text) {
        return worst;
    }
    uint64_t marks = 0;
    for (size_t i = 0; i < size; i++) {
        const unsigned char c = (unsigned char)text[i];
        marks += (unsigned char)((c | ' ') - 'a') >= 26 && (unsigned char)(c - '/') > 10 && c != '+';
    }
    const uint64_t counted = 2 * (uint64_t)size + 32 * marks;
    return counted < worst ? counted : worst;
}

uint64_t snw_json_kept(const snw_json_tree *tree, size_t size) {
    const uint64_t words =
        tree->tape ? tree->tape[0] & (UINT64_MAX >> 8) : 0; /* The root's word has their number. */
    return words * sizeof *tree->tape + (uint64_t)size * 5 / 3;
}

sinew_status snw_json_parse(const char *text, size_t size, size_t spare, uint64_t depth, snw_json_tree *tree,
                            sinew_error *error) {
    *tree = (snw_json_tree){0};
    if (size >= UINT32_MAX) {
        return SNW_FAIL(error, SINEW_ERROR_LIMIT, "the JSON is 4 GiB or longer, which no limit allows");
    }
    const size_t reachable = depth < size ? (size_t)depth : size;
    sinew_status status = size ? snw_simdjson_parse(text, size, spare, reachable, tree) : SINEW_ERROR_INVALID;
    if (status == SINEW_ERROR_INVALID) {
        status = parse_again(text, size, reachable, tree, error);
    }
    if (status == SINEW_ERROR_OUT_OF_MEMORY) {
        return SNW_OUT_OF_MEMORY(error);
    }
    if (status == SINEW_ERROR_LIMIT) {
        return SNW_FAIL(error, status, "the JSON is nested deeper than the limit of %zu (depth)", reachable);
    }
    return status;
}

void snw_json_free(snw_json_tree *tree) {
    snw_simdjson_free(tree->owner);
    *tree = (snw_json_tree){0};
}

size_t snw_json_count(snw_json container) {
    const char tag = snw_json_tag(container);
    if (!container.word || (tag != '[' && tag != '{')) {
        return 0;
    }
    const size_t saturated = 0xFFFFFF;
    size_t count = (size_t)(*container.word >> 32) & saturated;
    if (count < saturated) {
        return count;
    }
    count = 0;
    for (snw_json_cursor item = snw_json_enter(container, tag); snw_json_next_item(&item);) {
        count++;
    }
    return tag == '{' ? count / 2 : count;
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

snw_json snw_json_next_object(snw_json container, snw_json previous) {
    if (!container.word) {
        return container;
    }
    const uint64_t *end = snw_json_after(container);
    snw_json at = {container.tree, previous.word ? previous.word + 1 : container.word};
    while (at.word < end && snw_json_tag(at) != '{') {
        at.word += snw_json_type_of(at) == SNW_JSON_NUMBER ? 2 : 1;
    }
    return at.word < end ? at : (snw_json){0};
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
