#include "io/gltf/read/report.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    MESSAGE_CAPACITY = 1024
};

void snw_point_at(sinew_error *error, const snw_json_path *where) {
    char text[2 * sizeof error->pointer]; /* So that it is snw_error_point that cuts, between characters. */
    const size_t capacity = sizeof text;
    const snw_json_path *chain[SNW_MAX_PATH_STEPS];
    size_t depth = 0;
    for (; where && depth < SNW_MAX_PATH_STEPS; where = where->parent) {
        chain[depth++] = where;
    }
    const size_t reserve = sizeof "/~0/4294967295";
    size_t size = 0;
    while (depth > 0 && size + reserve < capacity) {
        const snw_json_path *step = chain[--depth];
        if (step->key) {
            text[size++] = '/';
        }
        for (const char *c = step->key; c && *c && size + reserve < capacity; c++) {
            if (*c == '~' || *c == '/') {
                text[size++] = '~';
                text[size++] = *c == '~' ? '0' : '1';
            } else {
                text[size++] = *c;
            }
        }
        if (step->index != SINEW_NONE) {
            size += (size_t)snprintf(text + size, capacity - size, "/%" PRIu32, step->index);
        }
    }
    snw_error_point(error, "%.*s", (int)size, text);
}

static const snw_finding *keep(snw_arena *arena, const snw_finding *finding) {
    /* The object must count as unusable even when there is no room to say why. */
    static const snw_finding unrecorded = {SNW_IO_ERROR, SNW_EFFECT_SPOIL, "", "out of memory", false, false};
    snw_finding copy = *finding;
    copy.pointer = snw_arena_string(arena, finding->pointer);
    copy.message = snw_arena_string(arena, finding->message);
    const snw_finding *kept = SNW_COPY(arena, snw_finding, &copy, 1);
    return kept ? kept : &unrecorded;
}

static void report(snw_document *document, snw_rule_id rule, const snw_json_path *where, const char *message,
                   bool is_echo) {
    sinew_error text; /* It cuts a long message between characters. */
    snw_error_set(&text, SINEW_ERROR_INVALID, "%s", message);
    snw_point_at(&text, where);

    snw_finding finding = {rule, snw_rules[rule].effect, text.pointer, text.message, .is_echo = is_echo};
    while (where && !where->harmless && !where->fault) {
        where = where->parent;
    }
    if (where && where->harmless) {
        finding.is_harmless = true;
        finding.effect = finding.effect < SNW_EFFECT_WARN ? finding.effect : SNW_EFFECT_WARN;
    } else if (finding.effect >= SNW_EFFECT_SPOIL) {
        const snw_finding **fault = where ? where->fault : &document->fault;
        if (!*fault) {
            *fault = keep(&document->arena, &finding);
        }
    }
    /* What follows a failed allocation says nothing about the file. */
    if (document->arena.status == SINEW_OK) {
        document->sink.report(document->sink.user, &finding);
    }
}

void snw_report(snw_document *document, snw_rule_id rule, const snw_json_path *where, const char *format,
                ...) {
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report(document, rule, where, message, false);
}

void snw_report_echo(snw_document *document, uint32_t accessor, const snw_json_path *where) {
    const snw_finding *fault = document->accessors[accessor].fault;
    char message[MESSAGE_CAPACITY];
    (void)snprintf(message, sizeof message, "%s, in accessor %" PRIu32, fault->message, accessor);
    report(document, fault->rule, where, message, true);
}
