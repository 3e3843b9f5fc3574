// The adapter to simdjson's DOM parser.
#include "io/json/parser.h"

#include <memory>
#include <new>
#include <simdjson.h>

// simdjson chooses its kernel at its first use, and aborts if that finds no memory. So the first use is at
// the program's start, and never in a load.
[[maybe_unused]] static const bool kernel_is_chosen = simdjson::validate_utf8(" ", 1);

sinew_status snw_simdjson_parse(const char *text, size_t size, size_t spare, size_t depth,
                                snw_json_tree *tree) {
    std::unique_ptr<simdjson::dom::document> document(new (std::nothrow) simdjson::dom::document);
    if (!document) {
        return SINEW_ERROR_OUT_OF_MEMORY;
    }
    simdjson::dom::parser parser;
    // With no capacity yet, this only sets the depth. simdjson counts the document itself as a level.
    simdjson::error_code code = parser.allocate(0, depth + 1);
    if (code == simdjson::SUCCESS) {
        code = parser.parse_into_document(*document, text, size, spare < simdjson::SIMDJSON_PADDING).error();
    }
    switch (code) {
    case simdjson::SUCCESS:
        tree->tape = document->tape.get();
        tree->strings = document->string_buf.get();
        tree->owner = document.release();
        return SINEW_OK;
    case simdjson::MEMALLOC:
        return SINEW_ERROR_OUT_OF_MEMORY;
    case simdjson::CAPACITY:
    case simdjson::DEPTH_ERROR:
        return SINEW_ERROR_LIMIT;
    default:
        return SINEW_ERROR_INVALID;
    }
}

void snw_simdjson_free(void *owner) {
    delete static_cast<simdjson::dom::document *>(owner);
}

bool snw_simdjson_is_utf8(const char *text, size_t size) {
    return simdjson::validate_utf8(text, size);
}
