/* One person, rigged in any of the ways that suppliers do it. All of them play the same motion, which is
 * defined in model space, so each is the expected value for the others. */
#ifndef TESTS_RETARGET_PERSON_H
#define TESTS_RETARGET_PERSON_H

#include "harness/check.h"
#include "runtime/math/rotations.h"
#include "sinew/retarget.h"

/* The nodes. A right joint is TO_RIGHT after the left one. */
enum {
    ARMATURE,
    ROOT,
    HIPS,
    SPINE,
    CHEST,
    UPPER_CHEST,
    NECK,
    HEAD,
    HEAD_TOP,
    SHOULDER,
    ARM,
    FOREARM,
    HAND,
    INDEX_1,
    INDEX_2,
    LITTLE_1,
    THIGH,
    SHIN,
    FOOT,
    TOES,
    TO_RIGHT = TOES - HEAD_TOP,
    NODE_COUNT = TOES + TO_RIGHT + 1
};

typedef enum naming {
    MIXAMO,
    UNREAL,
    RIGIFY,
    BIPED,
    CHARACTER_CREATOR,
    VROID,
    NUMBERED,
    NAMING_COUNT
} naming;

typedef struct person_options {
    naming names;
    uint32_t axes_seed; /* 0: every joint has the model's axes. */
    bool a_pose, centimetres, z_up;
    double facing;    /* Of the armature, in radians about Y. */
    bool rests_posed; /* Only the skin has the pose that it was modelled in. */
    bool without_skin;
    uint32_t rolled; /* Other than 0: this joint's axes are turned by `roll` radians, the head's about Y. */
    double roll;
    uint32_t only_posed;   /* Other than 0: this joint alone rests turned by 1 radian from its skin. */
    const char *pose_clip; /* The name of a second animation, which holds the pose that it was modelled in. */
    bool is_stocky;        /* Half the legs, wide hips and big feet. */
    bool feet_on_root;     /* Only for a receiver. */
    bool short_spine;      /* Only for a receiver: UPPER_CHEST and NECK are loose nodes. */
    bool swapped_sides, without_toes, on_all_fours;
    sinew_interpolation interpolation;
} person_options;

/* Its first animation lasts 1 second. It turns and travels on its root, and bends every joint. */
sinew_asset *make_person(person_options options);

const sinew_clip *first_clip(const sinew_asset *asset);

sinew_transform local_at(const sinew_clip *clip, double seconds, uint32_t node);

/* Of every joint, in its parent's space, at a time between two keys. */
void check_same_rotations(const sinew_clip *expected, const sinew_clip *clip);

/* Where each node is in model space, by the runtime's own sampler. */
void positions_at(const sinew_clip *clip, double seconds, snw_vec3 *positions);

/* The farthest that a joint from `first` on is from its place in `expected`, once that is turned about Y. */
double farthest_apart(const sinew_clip *expected, const sinew_clip *clip, double facing, uint32_t first);

#endif
