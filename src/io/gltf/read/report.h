/* How a check reports a fault. The path to each value is chained on the stack, and becomes a JSON pointer
 * only then. */
#ifndef SNW_GLTF_READ_REPORT_H
#define SNW_GLTF_READ_REPORT_H

#include "io/gltf/read/document.h"
#include "runtime/base/error.h"

#include <inttypes.h>

/* The parent's pointer, then "/key" and "/index" where they are given. */
typedef struct snw_json_path {
    const struct snw_json_path *parent;
    const char *key;
    uint32_t index;
    const snw_finding **fault; /* That of the object here, which takes a fault at or beneath this path. */
    bool harmless;             /* A fault at or beneath this path is at worst a warning. */
} snw_json_path;

#define SNW_AT(parent, key) (&(const snw_json_path){parent, key, SINEW_NONE, NULL, false})
#define SNW_ITEM(parent, key, index) (&(const snw_json_path){parent, key, index, NULL, false})
#define SNW_OBJECT(parent, key, index, object) \
    (&(const snw_json_path){parent, key, index, &(object)->fault, false})
#define SNW_HARMLESS(parent) (&(const snw_json_path){parent, NULL, SINEW_NONE, NULL, true})

/* No path has more steps. */
#define SNW_MAX_PATH_STEPS 16

/* Sets the error's JSON pointer. */
void snw_point_at(sinew_error *error, const snw_json_path *where);

void snw_report(snw_document *document, snw_rule_id rule, const snw_json_path *where, const char *format, ...)
    SNW_PRINTF(4);

/* Reports an accessor's fault again, at something that needs the accessor. */
void snw_report_echo(snw_document *document, uint32_t accessor, const snw_json_path *where);

/* Passes the fault of something that an object needs on to the object. */
static inline void snw_inherit(const snw_finding **fault, const snw_finding *cause) {
    if (!*fault) {
        *fault = cause;
    }
}

#endif
