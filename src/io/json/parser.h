/* The C face of simdjson. Only src/json includes this. */
#ifndef SNW_JSON_PARSER_H
#define SNW_JSON_PARSER_H

#include "sinew/core.h"

SINEW_BEGIN_DECLS

/* A parsed text, in the layout that simdjson documents as its tape: a word per value in the text's order,
 * with the type in the top byte. A number's bits follow in a second word, and an array or an object holds its
 * size and the place of the word after its end. */
typedef struct snw_json_tree {
    const uint64_t *tape;
    const uint8_t *strings; /* Each is a 32-bit size, the bytes and a NUL. */
    void *owner;
} snw_json_tree;

/* `spare` bytes after the text can be read; with too few the text is copied. SINEW_ERROR_LIMIT if a value
 * lies inside more than `depth` arrays and objects, or the text is 4 GiB or longer. */
sinew_status snw_simdjson_parse(const char *text, size_t size, size_t spare, size_t depth,
                                snw_json_tree *tree);
void snw_simdjson_free(void *owner);
bool snw_simdjson_is_utf8(const char *text, size_t size);

SINEW_END_DECLS

#endif
