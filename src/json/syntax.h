/* Finds where a text stops being JSON, which simdjson's DOM does not say. */
#ifndef SNW_JSON_SYNTAX_H
#define SNW_JSON_SYNTAX_H

#include "sinew/core.h"

#define SNW_JSON_MAX_DEPTH 1024

/* Describes the first fault in a text that the parser refused. */
void snw_json_explain(const char *text, size_t size, sinew_error *error);

#endif
