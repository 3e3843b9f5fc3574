/* What a receiver plays and needs. A zeroed profile knows nothing, and what it does not know is not checked.
 */
#ifndef SNW_PASSES_PROFILE_H
#define SNW_PASSES_PROFILE_H

#include "io/json/json.h"
#include "review/passes/review.h"
#include "runtime/base/map.h"

/* A channel's path as declared: a node's four, in the order of sinew_path, and then any pointer. */
enum {
    SNW_POINTER_PATH = SINEW_PATH_WEIGHTS + 1,
    SNW_DECLARED_PATHS
};
extern const char *const snw_declared_paths[];

typedef enum snw_cubic_kind {
    SNW_CUBIC_UNKNOWN,
    SNW_CUBIC_EXACT,
    SNW_CUBIC_UNION_OF_KEYS,
    SNW_CUBIC_OFF_SPEC,
    SNW_CUBIC_RESAMPLED, /* At a rate that is not known. */
    SNW_CUBIC_AT_RATE
} snw_cubic_kind;

typedef struct snw_cubic_play {
    snw_cubic_kind kind;
    double rate;
} snw_cubic_play;

typedef enum snw_limit {
    SNW_MAX_JOINTS,
    SNW_MAX_INFLUENCES,
    SNW_MAX_MORPH_TARGETS,
    SNW_MAX_SKINS,
    SNW_LIMIT_COUNT
} snw_limit;

typedef struct snw_maximum {
    bool known;
    uint32_t most; /* UINT32_MAX: there is no limit. */
} snw_maximum;

typedef enum snw_skip {
    SNW_SKIPS_SPARSE_TIMES,
    SNW_SKIPS_SPARSE_VALUES,
    SNW_SKIPS_ONE_KEY,
    SNW_SKIPS_QUANTIZED_ROTATIONS,
    SNW_SKIPS_NON_JOINTS,
    SNW_SKIP_COUNT
} snw_skip;

/* A severity that replaces a rule's: after these two come those of sinew_severity. */
typedef enum snw_override {
    SNW_DEFAULT_SEVERITY,
    SNW_OFF,
    SNW_AS_ERROR
} snw_override;

typedef enum snw_clip_flag {
    SNW_CLIP_REQUIRED,
    SNW_CLIP_LOOP,
    SNW_CLIP_TRAVELS,
    SNW_CLIP_IN_PLACE,
    SNW_CLIP_FLAG_COUNT
} snw_clip_flag;

/* In the order that they are checked. The last leaves another clip on the stage. */
typedef enum snw_requirement_kind {
    SNW_REQUIRES_LENGTH,
    SNW_REQUIRES_POSITION,
    SNW_REQUIRES_RANGE,
    SNW_REQUIRES_SPEED,
    SNW_REQUIRES_ANGULAR_SPEED,
    SNW_REQUIRES_SLIDE,
    SNW_REQUIRES_FLOOR,
    SNW_REQUIRES_JOIN,
    SNW_REQUIREMENT_KINDS
} snw_requirement_kind;

/* Each kind uses some of these. */
typedef struct snw_requirement {
    const char *name; /* Of a node, or for a join of a clip; or an index. */
    double least, most;
    double seconds; /* Infinite for the clip's end. */
    double position[3];
    uint32_t axis; /* Or SINEW_NONE. */
} snw_requirement;

typedef struct snw_requirements {
    const snw_requirement *items; /* NULL if the key was not given. */
    size_t count;
} snw_requirements;

#define SNW_DEFAULT_TOLERANCE 0.005 /* Of the model's size. */

typedef struct snw_clip_rule {
    const char *name; /* Or an index, or a pattern. */
    snw_answer flags[SNW_CLIP_FLAG_COUNT];
    snw_requirements requirements[SNW_REQUIREMENT_KINDS];
    bool has_tolerance;
    double tolerance;
} snw_clip_rule;

static inline bool snw_has_requirements(const snw_clip_rule *rule) {
    size_t count = 0;
    for (size_t kind = 0; kind < SNW_REQUIREMENT_KINDS; kind++) {
        count += rule->requirements[kind].count;
    }
    return count || rule->flags[SNW_CLIP_IN_PLACE] != SNW_UNKNOWN;
}

typedef struct snw_joint {
    const char *name, *parent; /* A NULL parent may be any. */
} snw_joint;

typedef struct snw_joint_list {
    snw_joint *items;
    size_t count, capacity;
    snw_map by_name;
} snw_joint_list;

/* Adds copies, unless the list has that name. */
void snw_add_joint(snw_joint_list *list, snw_arena *arena, const char *name, const char *parent);

/* The named joints of a model's skins; without a skin, the nodes that its clips move. */
sinew_status snw_list_joints(const sinew_asset *asset, snw_arena *arena, snw_joint_list *out,
                             sinew_error *error);

typedef struct snw_pointer_rule {
    const char *pattern;
    snw_answer plays;
} snw_pointer_rule;

struct sinew_profile {
    snw_arena arena;
    const char *name, *source;
    const char *scene; /* This and the nodes are names, or indices in decimal. */
    snw_strings nodes;
    bool lists_nodes, lists_skips;
    snw_answer plays[SNW_DECLARED_PATHS];
    snw_cubic_play cubic[SNW_DECLARED_PATHS];
    snw_maximum limits[SNW_LIMIT_COUNT];
    bool skips[SNW_SKIP_COUNT];
    bool has_size, has_longest_axis;
    snw_requirement size;
    uint32_t longest_axis;
    snw_joint_list joints;
    snw_clip_rule *clips;
    size_t clip_count, clip_capacity;
    snw_map clips_by_name;
    snw_pointer_rule *pointers;
    size_t pointer_count, pointer_capacity;
    snw_strings unsupported_extensions;
    snw_strings notes;                 /* Known of the receiver, but not checked. */
    uint8_t overrides[SNW_RULE_COUNT]; /* snw_override */
};

/* The JSON of the built-in profile with that name or alias, in any case; or NULL. */
const char *snw_builtin_profile(const char *name);

/* Applies the keys of one JSON object to a profile. `file` names it in errors. */
sinew_status snw_read_profile_keys(sinew_profile *profile, snw_json root, const char *file,
                                   sinew_error *error);

/* In a pattern, * stands for any characters but `separator` (0: none), and ? for one character. */
bool snw_pattern_matches(const char *pattern, const char *text, char separator);

/* Adds a copy of `text`. */
void snw_strings_add(snw_strings *list, snw_arena *arena, const char *text);

#endif
