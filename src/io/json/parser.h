/* The parser library behind a C interface, and the nodes that it fills in. Only this folder calls it. */
#ifndef SNW_JSON_PARSER_H
#define SNW_JSON_PARSER_H

#include "sinew/core.h"

SINEW_BEGIN_DECLS

typedef enum snw_json_type {
    SNW_JSON_ABSENT,
    SNW_JSON_NULL,
    SNW_JSON_BOOL,
    SNW_JSON_NUMBER,
    SNW_JSON_STRING,
    SNW_JSON_ARRAY,
    SNW_JSON_OBJECT
} snw_json_type;

/* A number with no point or exponent is kept exactly, if it fits in 64 bits. */
typedef enum snw_json_form {
    SNW_JSON_REAL,
    SNW_JSON_UNSIGNED,
    SNW_JSON_NEGATIVE
} snw_json_form;

/* One value. Nodes lie in the text's order, so a container's descendants follow it. The strings lie after the
 * last node, and are found by their distance in bytes from their own. */
typedef struct snw_json_node {
    uint32_t key_distance;
    unsigned type : 3; /* snw_json_type */
    unsigned form : 2; /* snw_json_form */
    unsigned key_size : 27;
    union {
        double real;
        uint64_t whole; /* Also a boolean. */
        int64_t negative;
        struct {
            uint32_t distance, size;
        } string;
        struct {
            uint32_t count, descendants;
        } container;
    } as;
} snw_json_node;

typedef struct snw_json_job {
    snw_json_node *nodes; /* One more than the text has commas and opening brackets. */
    char *text;           /* After the nodes, and ending in NUL. Strings are unescaped where they lie. */
    size_t size;
    size_t depth;
    bool is_plain;       /* ASCII with no backslash, so every string is valid UTF-8. */
    size_t fault_offset; /* These two are set for SINEW_ERROR_INVALID. */
    const char *fault;
} snw_json_job;

/* SINEW_ERROR_LIMIT if a value lies inside more than `depth` arrays and objects. It allocates nothing. */
sinew_status snw_json_fill_nodes(snw_json_job *job);

/* Whether JSON text is in UTF-16 or UTF-32. */
bool snw_json_is_wide(const char *text, size_t size);

/* Writes such text as UTF-8, with no byte order mark, and returns its size; or SIZE_MAX if it is not sound.
 * `out` has room for twice `size`. */
size_t snw_json_to_utf8(const char *text, size_t size, char *out);

SINEW_END_DECLS

#endif
