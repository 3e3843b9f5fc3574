/* How a check reports a fault. Places are chained on the stack, and become a JSON pointer only then. */
#ifndef SNW_GLTF_READ_REPORT_H
#define SNW_GLTF_READ_REPORT_H

#include "io/gltf/read/document.h"
#include "runtime/base/error.h"

#include <inttypes.h>

/* The parent's pointer, then "/key" and "/index" where they are given. */
typedef struct snw_place {
    const struct snw_place *parent;
    const char *key;
    uint32_t index;
    const snw_finding **fault; /* That of the object here, which a fault at or beneath this place spoils. */
    bool harmless;             /* A fault at or beneath this place is at worst a warning. */
} snw_place;

#define SNW_AT(parent, key) (&(const snw_place){parent, key, SINEW_NONE, NULL, false})
#define SNW_ITEM(parent, key, index) (&(const snw_place){parent, key, index, NULL, false})
#define SNW_OBJECT(parent, key, index, object) \
    (&(const snw_place){parent, key, index, &(object)->fault, false})
#define SNW_HARMLESS(parent) (&(const snw_place){parent, NULL, SINEW_NONE, NULL, true})

/* No chain of places is longer. */
#define SNW_MAX_PLACES 16

/* Sets the error's JSON pointer. */
void snw_point_at(sinew_error *error, const snw_place *place);

void snw_report(snw_document *document, snw_rule_id rule, const snw_place *place, const char *format, ...)
    SNW_PRINTF(4);

/* Passes the fault of something that an object needs on to the object. */
static inline void snw_inherit(const snw_finding **fault, const snw_finding *cause) {
    if (!*fault) {
        *fault = cause;
    }
}

#endif
