/* A skin names the joints that move a mesh. Its palette has one matrix per joint: the joint's world matrix
 * times its inverse bind matrix. It is immutable. */
#ifndef SINEW_SKIN_H
#define SINEW_SKIN_H

#include "sinew/rig.h"

SINEW_BEGIN_DECLS

typedef struct sinew_skin sinew_skin;

typedef struct sinew_skin_desc {
    const char *name;
    const uint32_t *joints; /* Nodes of the rig. */
    uint32_t joint_count;
    const float *inverse_binds; /* 16 per joint, column-major; the last row is not read. NULL: identities. */
} sinew_skin_desc;

/* Makes a skin.
 * Ownership: copies `desc`; free with sinew_skin_destroy. Threads: any. Errors:
 * INVALID for a joint that the rig lacks, or a number that is not finite. */
SINEW_API sinew_status sinew_skin_create(const sinew_rig *rig, const sinew_skin_desc *desc, sinew_skin **out,
                                         sinew_error *error);

/* Ends a skin. Ownership: frees it. Threads: none may be using it. Errors: none. */
SINEW_API void sinew_skin_destroy(sinew_skin *skin);

/* The skin as it was given, with "" for no name. Ownership: the skin's. Threads: any. Errors: none. */
SINEW_API const sinew_skin_desc *sinew_skin_describe(const sinew_skin *skin);

SINEW_END_DECLS

#endif
