/* Which findings `fix` repairs, and how. The review's advice and the repairs both read this table. */
#ifndef SNW_REPAIR_TABLE_H
#define SNW_REPAIR_TABLE_H

#include "io/gltf/read/rules.h"

typedef enum snw_repair_action {
    /* These leave playback as it is. First those of channels: */
    SNW_REPAIR_KEYS,
    SNW_REPAIR_OVERRIDDEN_CHANNEL,
    SNW_REPAIR_SKIPPED_CHANNEL,
    /* Then those of the rest of the file: */
    SNW_REPAIR_CONTAINER,
    SNW_REPAIR_ACCESSOR_BOUNDS,
    SNW_REPAIR_TIME_BOUNDS,
    SNW_REPAIR_REMOVE_VALUE,
    SNW_REPAIR_INTERPOLATION,
    SNW_REPAIR_POINTER_TARGET,
    SNW_REPAIR_NODE_ROTATION,
    SNW_REPAIR_UNUSED_TRANSFORM,
    SNW_REPAIR_ANIMATED_MATRIX,
    SNW_REPAIR_NODE_WEIGHTS,
    SNW_REPAIR_MESH_WEIGHTS,
    SNW_REPAIR_INVERSE_BINDS,
    SNW_REPAIR_INFLUENCES,
    /* A probable mistake. Its repair changes playback, so it is made only when its code is named. */
    SNW_REPAIR_MISTAKE
} snw_repair_action;

typedef struct snw_repair {
    snw_rule_id rule;
    snw_repair_action action;
    const char *code;
    /* The JSON pointers at which it applies. '#' is an index, and a final '*' is any ending. */
    const char *pattern;
    const char *done; /* What it did, as a sentence without its full stop. NULL for a mistake. */
} snw_repair;

enum {
    SNW_MOST_PATTERN_INDICES = 2
};

/* Mistakes come last, in the order in which they are repaired. */
extern const snw_repair snw_repairs[];
extern const size_t snw_repair_count;

/* The repair for a finding, or NULL if there is none. A NULL `pointer` asks for any of the rule's. If
 * `indices` is not NULL, it gets the indices in the pointer. */
const snw_repair *snw_find_repair(snw_rule_id rule, const char *pointer,
                                  uint32_t indices[SNW_MOST_PATTERN_INDICES]);

/* If not, it needs `--code`. */
static inline bool snw_is_default_repair(const snw_repair *repair) {
    return repair->action != SNW_REPAIR_MISTAKE;
}

#endif
