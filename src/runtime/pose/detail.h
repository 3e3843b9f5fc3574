#ifndef SNW_POSE_DETAIL_H
#define SNW_POSE_DETAIL_H

#include "runtime/rig/rig.h"
#include "sinew/detail.h"

struct sinew_detail {
    snw_arena arena;
    const sinew_rig *rig;
    sinew_detail_desc desc;
    snw_hierarchy world, palette;
};

/* Puts the resting nodes' transforms at rest. */
void snw_detail_rest(const sinew_detail *detail, sinew_pose *pose);

#endif
