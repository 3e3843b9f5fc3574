/* The parser has the last word on what is valid: this only follows the nesting, and asks it about each
 * string, number and literal that is not plain. */
#include "io/json/syntax.h"

#include "io/json/parser.h"
#include "runtime/base/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct scanner {
    const char *at;
    const char *end;
    char *closers;
    size_t depth;
    size_t most_depth;
    sinew_status status;
} scanner;

static bool is_one_of(char c, const char *set) {
    return c != '\0' && strchr(set, c) != NULL;
}

static char peek(scanner *scan) {
    while (scan->at < scan->end && is_one_of(*scan->at, " \t\r\n")) {
        scan->at++;
    }
    return (char)(scan->at < scan->end ? *scan->at : 0);
}

static bool take(scanner *scan, char wanted) {
    const bool found = peek(scan) == wanted;
    scan->at += found;
    return found;
}

/* Moves past the token that ends at `end`, if the parser accepts it. */
static bool take_token(scanner *scan, const char *end) {
    snw_json_tree tree = {0};
    const sinew_status status = end == scan->at
                                    ? SINEW_ERROR_INVALID
                                    : snw_simdjson_parse(scan->at, (size_t)(end - scan->at), 0, 1, &tree);
    if (status != SINEW_OK) {
        scan->status = status;
        return false;
    }
    snw_simdjson_free(tree.owner);
    scan->at = end;
    return true;
}

/* Each step returns what is wrong at scan->at, or NULL. */
static const char *scan_string(scanner *scan) {
    const char *end = scan->at + 1;
    bool plain = true;
    for (; end < scan->end && *end != '"'; end++) {
        if ((unsigned char)*end < ' ') {
            scan->at = end;
            return "a string holds a line break or another control character";
        }
        plain = plain && *end != '\\' && (unsigned char)*end < 0x80;
        end += *end == '\\' && end + 1 < scan->end;
    }
    if (end == scan->end) {
        return "the text ends inside this string";
    }
    if (plain) {
        scan->at = end + 1;
        return NULL;
    }
    if (!snw_simdjson_is_utf8(scan->at, (size_t)(end - scan->at))) {
        return "this string is not UTF-8";
    }
    return take_token(scan, end + 1) ? NULL : "this string has a wrong escape";
}

/* Most numbers are short, with no exponent, and asking the parser about each of millions takes seconds. */
static bool is_plain_number(const char *at, const char *end) {
    const ptrdiff_t longest = 24;
    at += at < end && *at == '-';
    if (at == end || end - at > longest || *at == '.' || end[-1] == '.' ||
        (*at == '0' && end - at > 1 && at[1] != '.')) {
        return false;
    }
    size_t points = 0;
    for (; at < end && (*at == '.' || (*at >= '0' && *at <= '9')); at++) {
        points += *at == '.';
    }
    return at == end && points <= 1;
}

static const char *scan_scalar(scanner *scan) {
    if (peek(scan) == '"') {
        return scan_string(scan);
    }
    const char *end = scan->at;
    while (end < scan->end && !is_one_of(*end, " \t\r\n,:[]{}\"")) {
        end++;
    }
    if (is_plain_number(scan->at, end) || take_token(scan, end)) {
        scan->at = end;
        return NULL;
    }
    return is_one_of(peek(scan), "-0123456789") ? "this number is malformed or too large"
                                                : "expected a value";
}

static const char *scan_key(scanner *scan) {
    const char *fault = peek(scan) == '"' ? scan_string(scan) : "expected a key in double quotes";
    if (fault) {
        return fault;
    }
    return take(scan, ':') ? NULL : "expected ':'";
}

/* Goes down to the end of the next scalar or empty container. */
static const char *scan_inwards(scanner *scan) {
    for (;;) {
        const char *fault = scan->depth && scan->closers[scan->depth - 1] == '}' ? scan_key(scan) : NULL;
        if (fault) {
            return fault;
        }
        const char opener = peek(scan);
        if (opener != '[' && opener != '{') {
            return scan_scalar(scan);
        }
        const char closer = opener == '[' ? ']' : '}';
        scan->at++;
        if (take(scan, closer)) {
            return NULL;
        }
        if (scan->depth == scan->most_depth) {
            scan->status = SINEW_ERROR_LIMIT;
            return "the nesting is too deep";
        }
        scan->closers[scan->depth++] = closer;
    }
}

static const char *find_fault(scanner *scan) {
    do {
        const char *fault = scan_inwards(scan);
        if (fault) {
            return fault;
        }
        while (scan->depth && take(scan, scan->closers[scan->depth - 1])) {
            scan->depth--;
        }
        if (!scan->depth) {
            peek(scan);
            return "there is more text after the end";
        }
        if (!take(scan, ',')) {
            return scan->closers[scan->depth - 1] == ']' ? "expected ',' or ']'" : "expected ',' or '}'";
        }
    } while (peek(scan) != scan->closers[scan->depth - 1]);
    return "JSON allows no comma after the last item";
}

/* What people type, and other formats allow, where the scan stopped. */
static const char *name_habit(const scanner *scan) {
    static const char *const habits[][2] = {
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
    for (size_t i = 0; i < sizeof habits / sizeof *habits; i++) {
        const size_t size = strlen(habits[i][0]);
        if ((size_t)(scan->end - scan->at) >= size && memcmp(scan->at, habits[i][0], size) == 0) {
            return habits[i][1];
        }
    }
    return scan->at == scan->end ? "the text ends too soon" : NULL;
}

/* With a byte order mark, or with the NUL in either half of its first character. */
static bool is_wide(const char *text, size_t size) {
    return size > 1 && (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2) || !text[0] != !text[1]);
}

sinew_status snw_json_explain(const char *text, size_t size, size_t depth, sinew_error *error) {
    if (is_wide(text, size)) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID,
                        "the file is not UTF-8 text: it may be UTF-16, or another format");
    }
    scanner scan = {.at = text,
                    .end = text + size,
                    .closers = malloc(depth + 1),
                    .most_depth = depth,
                    .status = SINEW_ERROR_INVALID};
    if (!scan.closers) {
        return SINEW_ERROR_OUT_OF_MEMORY;
    }
    const char *fault = find_fault(&scan);
    free(scan.closers);
    if (scan.status != SINEW_ERROR_INVALID) {
        return scan.status;
    }
    size_t line = 1;
    size_t column = 1;
    for (const char *at = text; at < scan.at; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + (((unsigned char)*at & 0xC0) != 0x80);
    }
    const char *habit = name_habit(&scan);
    return SNW_FAIL(error, SINEW_ERROR_INVALID, "%s at line %zu, column %zu: %s",
                    snw_simdjson_is_utf8(text, size) ? "invalid JSON" : "the text is not UTF-8; invalid JSON",
                    line, column, habit ? habit : fault);
}
