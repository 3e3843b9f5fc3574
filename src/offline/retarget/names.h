/* What a joint's name says about it, in the conventions of the common rigging tools. */
#ifndef SNW_RETARGET_NAMES_H
#define SNW_RETARGET_NAMES_H

#include "sinew/core.h"

/* A limb's parts are in the same order for arms and legs. */
typedef enum snw_part {
    SNW_PART_UNKNOWN,
    SNW_PART_HELPER, /* A control, a twist joint or the tip of a chain. */
    SNW_PART_ROOT,
    SNW_PART_HIPS,
    SNW_PART_SPINE,
    SNW_PART_NECK,
    SNW_PART_HEAD,
    SNW_PART_JAW,
    SNW_PART_EYE,
    SNW_PART_SHOULDER,
    SNW_PART_ARM, /* Any joint of one. */
    SNW_PART_UPPER_ARM,
    SNW_PART_LOWER_ARM,
    SNW_PART_HAND,
    SNW_PART_LEG,
    SNW_PART_UPPER_LEG,
    SNW_PART_LOWER_LEG,
    SNW_PART_FOOT,
    SNW_PART_TOES,
    SNW_PART_PALM,
    SNW_PART_THUMB,
    SNW_PART_INDEX,
    SNW_PART_MIDDLE,
    SNW_PART_RING,
    SNW_PART_LITTLE
} snw_part;

enum {
    SNW_LEFT,
    SNW_RIGHT,
    SNW_NO_SIDE
};

typedef struct snw_name_meaning {
    snw_part part;
    uint32_t side;
} snw_name_meaning;

snw_name_meaning snw_read_joint_name(const char *name);

#endif
