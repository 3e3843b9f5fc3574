/* The sample figure: a skinned hiker, in metres, who faces +Z with the left side towards +X. */
#ifndef FIGURE_H
#define FIGURE_H

#include "kit/model.h"

/* Each is both a node and a joint of the skin. A right limb's joints follow the left's. */
enum {
    FIGURE_ROOT,
    FIGURE_HIPS,
    FIGURE_SPINE,
    FIGURE_CHEST,
    FIGURE_HEAD,
    FIGURE_ARM,
    FIGURE_FOREARM,
    FIGURE_HAND,
    FIGURE_THIGH,
    FIGURE_SHIN,
    FIGURE_FOOT,
    FIGURE_TO_RIGHT = FIGURE_FOOT - FIGURE_HEAD,
    FIGURE_JOINT_COUNT = FIGURE_FOOT + FIGURE_TO_RIGHT + 1,
    FIGURE_FACE = FIGURE_JOINT_COUNT /* The node with the morph targets. */
};

enum {
    FIGURE_SMILE,
    FIGURE_BLINK,
    FIGURE_SURPRISE,
    FIGURE_MORPH_COUNT
};

#define FIGURE_ANKLE_HEIGHT 0.08f
#define FIGURE_LEG_BONE 0.34f /* The thigh and the shin alike. */
#define FIGURE_HIP_HEIGHT (FIGURE_ANKLE_HEIGHT + 2 * FIGURE_LEG_BONE)
#define FIGURE_HIP_SIDE 0.09f
#define FIGURE_TOE_REACH 0.16f /* From under the ankle to the front of the sole. */

kit_model *figure_create(void);
void figure_add_animations(kit_model *model);

#endif
