#include "review/repair/table.h"

#include "runtime/base/arena.h"

#define ROW(code, action, pattern, done) \
    { SNW_##code, SNW_REPAIR_##action, #code, pattern, done }
#define CONTAINER(code) \
    { SNW_##code, SNW_REPAIR_CONTAINER, #code, "*", "Wrote the file's container anew" }
#define MISTAKE(code) \
    { SNW_##code, SNW_REPAIR_MISTAKE, #code, "*", NULL }

#define SAMPLER "/animations/#/samplers/#"
#define CHANNEL "/animations/#/channels/#"
#define ATTRIBUTE "/meshes/#/primitives/#/attributes/*"

const snw_repair snw_repairs[] = {
    ROW(ACCESSOR_ANIMATION_INPUT_NON_INCREASING, KEYS, SAMPLER "/input",
        "Joined keys of equal times, or moved them apart by the least step"),
    ROW(ACCESSOR_ANIMATION_INPUT_NEGATIVE, KEYS, SAMPLER "/input", "Cut off the keys before 0 s"),
    ROW(ANIMATION_SAMPLER_INPUT_ACCESSOR_TOO_FEW_ELEMENTS, KEYS, SAMPLER "/input",
        "Made a CUBICSPLINE of one key a STEP"),
    ROW(ANIMATION_SAMPLER_ACCESSOR_WITH_BYTESTRIDE, KEYS, SAMPLER "/*", "Stored the keys without a stride"),
    ROW(ACCESSOR_USAGE_OVERRIDE, KEYS, SAMPLER "/*", "Gave the keys accessors of their own"),
    ROW(ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION, KEYS, CHANNEL "/sampler",
        "Normalised the rotation keys"),
    ROW(POINTER_NEEDS_STEP, KEYS, CHANNEL "/sampler", "Declared STEP for a boolean"),
    ROW(ANIMATION_DUPLICATE_TARGETS, OVERRIDDEN_CHANNEL, CHANNEL "/target",
        "Dropped a channel that a later one overrides"),
    ROW(POINTER_OVERLAP, OVERRIDDEN_CHANNEL, CHANNEL "/target",
        "Dropped a channel that a later one overrides"),
    ROW(ANIMATION_CHANNEL_TARGET_NODE_WEIGHTS_NO_MORPHS, SKIPPED_CHANNEL, CHANNEL "/target",
        "Dropped a weights channel whose node has no morph targets"),

    CONTAINER(INVALID_JSON),
    CONTAINER(GLB_LENGTH_MISMATCH),
    CONTAINER(GLB_CHUNK_TOO_BIG),
    CONTAINER(GLB_CHUNK_LENGTH_UNALIGNED),
    CONTAINER(GLB_DUPLICATE_CHUNK),
    ROW(ACCESSOR_MIN_MISMATCH, ACCESSOR_BOUNDS, "/accessors/#/*", "Took min from the data"),
    ROW(ACCESSOR_MAX_MISMATCH, ACCESSOR_BOUNDS, "/accessors/#/*", "Took max from the data"),
    ROW(ACCESSOR_ELEMENT_OUT_OF_MIN_BOUND, ACCESSOR_BOUNDS, "/accessors/#/*", "Took min from the data"),
    ROW(ACCESSOR_ELEMENT_OUT_OF_MAX_BOUND, ACCESSOR_BOUNDS, "/accessors/#/*", "Took max from the data"),
    ROW(ANIMATION_SAMPLER_INPUT_ACCESSOR_WITHOUT_BOUNDS, TIME_BOUNDS, SAMPLER "/input",
        "Gave the key times a min and a max"),
    ROW(EMPTY_ENTITY, REMOVE_VALUE, "/animations", "Removed the empty list of animations"),
    ROW(EMPTY_ENTITY, REMOVE_VALUE, "/skins", "Removed the empty list of skins"),
    ROW(EMPTY_ENTITY, REMOVE_VALUE, "/nodes", "Removed the empty list of nodes"),
    ROW(EMPTY_ENTITY, REMOVE_VALUE, "/accessors", "Removed the empty list of accessors"),
    ROW(SKIN_SKELETON_INVALID, REMOVE_VALUE, "/skins/#/skeleton",
        "Removed a skeleton that is not above its joints"),
    ROW(UNRESOLVED_REFERENCE, REMOVE_VALUE, "/skins/#/skeleton", "Removed a skeleton that names no node"),
    ROW(TYPE_MISMATCH, INTERPOLATION, SAMPLER "/interpolation", "Declared LINEAR, as the sampler plays"),
    ROW(VALUE_NOT_IN_LIST, INTERPOLATION, SAMPLER "/interpolation", "Declared LINEAR, as the sampler plays"),
    ROW(KHR_ANIMATION_POINTER_ANIMATION_CHANNEL_TARGET_NODE, POINTER_TARGET, CHANNEL "/*",
        "Removed the node from a channel that has a pointer"),
    ROW(KHR_ANIMATION_POINTER_ANIMATION_CHANNEL_TARGET_PATH, POINTER_TARGET, CHANNEL "/*",
        "Gave a channel that has a pointer the path \"pointer\""),
    ROW(ROTATION_NON_UNIT, NODE_ROTATION, "/nodes/#/rotation", "Normalised a node's rotation"),
    ROW(NODE_MATRIX_TRS, UNUSED_TRANSFORM, "/nodes/#/matrix",
        "Removed a translation, rotation or scale that a matrix overrides"),
    ROW(ANIMATION_CHANNEL_TARGET_NODE_MATRIX, ANIMATED_MATRIX, CHANNEL "/target",
        "Split an animated node's matrix into translation, rotation and scale"),
    ROW(NODE_WEIGHTS_INVALID, NODE_WEIGHTS, "/nodes/#/weights",
        "Gave a node one weight for each morph target"),
    ROW(MESH_INVALID_WEIGHTS_COUNT, MESH_WEIGHTS, "/meshes/#/weights",
        "Gave a mesh one weight for each morph target"),
    ROW(ACCESSOR_INVALID_IBM, INVERSE_BINDS, "/skins/#/*",
        "Set the last row of the inverse bind matrices to 0 0 0 1"),
    ROW(SKIN_IBM_ACCESSOR_WITH_BYTESTRIDE, INVERSE_BINDS, "/skins/#/*",
        "Stored the inverse bind matrices without a stride"),
    ROW(ACCESSOR_JOINTS_INDEX_OOB, INFLUENCES, ATTRIBUTE, "Cleared the joints that the skin lacks"),
    ROW(ACCESSOR_JOINTS_INDEX_DUPLICATE, INFLUENCES, ATTRIBUTE, "Added up a vertex's weights on one joint"),
    ROW(ACCESSOR_JOINTS_USED_ZERO_WEIGHT, INFLUENCES, ATTRIBUTE, "Cleared the joints that have no weight"),
    ROW(ACCESSOR_WEIGHTS_NEGATIVE, INFLUENCES, ATTRIBUTE, "Cleared the negative skin weights"),
    ROW(ACCESSOR_WEIGHTS_NON_NORMALIZED, INFLUENCES, ATTRIBUTE, "Scaled the skin weights to sum to 1"),

    MISTAKE(KEYS_PROBABLY_IN_OTHER_UNITS),
    MISTAKE(TIMES_PROBABLY_NOT_SECONDS),
    MISTAKE(MOTION_SPIKE),
    MISTAKE(CLIP_STARTS_LATE),
    MISTAKE(LOOP_PROBABLY_OPEN),
    MISTAKE(CLIP_WITHOUT_MOTION),
    MISTAKE(CLIP_DUPLICATED)};

const size_t snw_repair_count = SNW_COUNT_OF(snw_repairs);

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool matches(const char *pattern, const char *pointer, uint32_t *indices) {
    for (; *pattern && *pattern != '*'; pattern++) {
        if (*pattern != '#' ? *pointer++ != *pattern : !is_digit(*pointer)) {
            return false;
        }
        if (*pattern == '#') {
            for (*indices = 0; is_digit(*pointer); pointer++) {
                *indices = 10 * *indices + (uint32_t)(*pointer - '0');
            }
            indices++;
        }
    }
    return *pattern == '*' || !*pointer;
}

const snw_repair *snw_find_repair(snw_rule_id rule, const char *pointer,
                                  uint32_t indices[SNW_MOST_PATTERN_INDICES]) {
    uint32_t unused[SNW_MOST_PATTERN_INDICES];
    for (const snw_repair *repair = snw_repairs; repair < snw_repairs + snw_repair_count; repair++) {
        if (repair->rule == rule &&
            (!pointer || matches(repair->pattern, pointer, indices ? indices : unused))) {
            return repair;
        }
    }
    return NULL;
}
