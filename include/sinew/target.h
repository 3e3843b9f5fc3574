/* Finding the same node in another rig: one from another file, or a hierarchy that was spawned again. */
#ifndef SINEW_TARGET_H
#define SINEW_TARGET_H

#include "sinew/rig.h"

SINEW_BEGIN_DECLS

/* A node's id comes from its path of names, one call for each from the root down, and is the same on every
 * platform and in every version. `parent` is 0 for a root, and `order` counts the node's earlier siblings of
 * the same name. A NULL name is "". The result is never 0.
 * Ownership: borrows. Threads: any. Errors: none. */
SINEW_API uint64_t sinew_target_id(uint64_t parent, const char *name, uint32_t order);

/* The id of one of the rig's nodes. Ownership: borrows. Threads: any. Errors: 0 past the last. */
SINEW_API uint64_t sinew_rig_target_id(const sinew_rig *rig, uint32_t node);

/* The node with that id. Ownership: borrows. Threads: any. Errors: SINEW_NONE if there is none. */
SINEW_API uint32_t sinew_rig_find_target(const sinew_rig *rig, uint64_t id);

typedef struct sinew_rename {
    const char *from;
    const char *to; /* NULL: the node matches nothing. */
} sinew_rename;

typedef struct sinew_match_options {
    const sinew_rename *renames;
    uint32_t rename_count;
} sinew_match_options;

/* Pairs nodes by the caller's renames, then by id, then by a name that is unique in both rigs; none is used
 * twice. Properties pair by their node, path, type, width and colour space. `nodes` and `properties` (which
 * may be NULL) get an entry for each of `from`'s: its index in `to`, or SINEW_NONE. `options` may be NULL.
 * Ownership: borrows; allocates for the call. Threads: any. Errors: ARGUMENT, with the nearest name, for a
 * rename to a node that `to` lacks. */
SINEW_API sinew_status sinew_rig_match(const sinew_rig *from, const sinew_rig *to,
                                       const sinew_match_options *options, uint32_t *nodes,
                                       uint32_t *properties, sinew_error *error);

SINEW_END_DECLS

#endif
