/* A level of detail does less for characters that are far away: it leaves some nodes at rest, or evaluates
 * only every few frames, or both. Give each character its level in `sinew_output.details`, and change it
 * whenever you like. Clocks, events and root motion are the same at every level. A level is immutable. */
#ifndef SINEW_DETAIL_H
#define SINEW_DETAIL_H

#include "sinew/skin.h"

SINEW_BEGIN_DECLS

typedef struct sinew_detail sinew_detail;

typedef struct sinew_detail_desc {
    const sinew_skin *skin; /* The one whose palette will be wanted. NULL: none. */
    /* These nodes, and all below them, follow their parents with their rest transforms. They still get their
     * matrices. sinew_detail_propose, in sinew/motion.h, finds them for an error in metres. */
    const uint32_t *resting;
    uint32_t resting_count;
    /* A character is evaluated once in this many frames, staggered by its number. In the others its pose and
     * matrices are left as they are. 0: every frame. */
    uint32_t interval;
} sinew_detail_desc;

/* Makes a level of detail.
 * Ownership: copies `desc`; free with sinew_detail_destroy. Threads: any. Errors: INVALID for a node that the
 * rig lacks, or a skin of another rig. */
SINEW_API sinew_status sinew_detail_create(const sinew_rig *rig, const sinew_detail_desc *desc,
                                           sinew_detail **out, sinew_error *error);

/* Ends a level of detail. Ownership: frees it. Threads: none may be using it. Errors: none. */
SINEW_API void sinew_detail_destroy(sinew_detail *detail);

/* The level as it was given, but `resting` has every node that rests, in rising order.
 * Ownership: the level's. Threads: any. Errors: none. */
SINEW_API const sinew_detail_desc *sinew_detail_describe(const sinew_detail *detail);

SINEW_END_DECLS

#endif
