#ifndef SNW_CLIP_CLIP_H
#define SNW_CLIP_CLIP_H

#include "clip/layout.h"
#include "pose/pose.h"

struct sinew_clip {
    snw_arena arena;
    const sinew_rig *rig;
    snw_layout layout;
    const char *name;
    double duration;
    const sinew_track *tracks;
    uint32_t track_count;
};

/* Samples `count` characters, each into its pose. The clips and poses share a rig, and no time is NaN. */
typedef void snw_sample_kernel(const sinew_clip_time *characters, sinew_pose *const *poses, size_t count);
SNW_DECLARE_KERNEL(snw_sample_kernel, snw_sample);

#endif
