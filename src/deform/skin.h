#ifndef SNW_DEFORM_SKIN_H
#define SNW_DEFORM_SKIN_H

#include "pose/rig.h"
#include "sinew/skin.h"

struct sinew_skin {
    snw_arena arena;
    const sinew_rig *rig;
    snw_walk palette;
    sinew_skin_desc desc;
};

#endif
