/* Finds where a text stops being JSON, which simdjson's DOM does not say. */
#ifndef SNW_JSON_SYNTAX_H
#define SNW_JSON_SYNTAX_H

#include "sinew/core.h"

/* Describes the first fault in a text that the parser refused, and gives SINEW_ERROR_INVALID. With no
 * message, it gives SINEW_ERROR_LIMIT if the text goes past `depth` before that, or
 * SINEW_ERROR_OUT_OF_MEMORY. */
sinew_status snw_json_explain(const char *text, size_t size, size_t depth, sinew_error *error);

#endif
