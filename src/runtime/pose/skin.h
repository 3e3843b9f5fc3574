#ifndef SNW_POSE_SKIN_H
#define SNW_POSE_SKIN_H

#include "runtime/rig/rig.h"
#include "sinew/skin.h"

struct sinew_skin {
    snw_arena arena;
    const sinew_rig *rig;
    snw_hierarchy palette;
    sinew_skin_desc desc;
};

#endif
