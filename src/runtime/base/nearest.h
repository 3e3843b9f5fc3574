/* Finds the name that a mistyped one most likely meant. Offer each candidate, then read `best`. */
#ifndef SNW_BASE_NEAREST_H
#define SNW_BASE_NEAREST_H

#include "runtime/base/error.h"

typedef struct snw_nearest { /* Start from {.wanted = name}. */
    const char *wanted;
    const char *best; /* Borrowed from an offer; the first of equals. NULL while none is close. */
    size_t distance;
} snw_nearest;

/* Close means a few edits away, or holding all of `wanted`; ASCII case is ignored. */
void snw_nearest_offer(snw_nearest *nearest, const char *candidate);

/* Fails with: there is no KIND "wanted"; did you mean "best"? */
static inline sinew_status snw_fail_unknown(sinew_error *error, sinew_status status, const char *kind,
                                            const snw_nearest *nearest) {
    return nearest->best ? SNW_FAIL(error, status, "there is no %s \"%s\"; did you mean \"%s\"?", kind,
                                    nearest->wanted, nearest->best)
                         : SNW_FAIL(error, status, "there is no %s \"%s\"", kind, nearest->wanted);
}

#endif
