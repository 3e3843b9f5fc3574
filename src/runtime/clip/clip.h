#ifndef SNW_CLIP_CLIP_H
#define SNW_CLIP_CLIP_H

#include "runtime/clip/layout.h"
#include "runtime/pose/pose.h"

struct sinew_clip {
    snw_arena arena;
    const sinew_rig *rig;
    snw_layout layout;
    const char *name;
    double duration;
    const sinew_track *tracks;
    uint32_t track_count;
    const sinew_event *events;
    uint32_t event_count;
};

/* A copy of events with their names. NULL if the arena failed. */
sinew_event *snw_events_copy(snw_arena *arena, const sinew_event *events, uint32_t count);

/* The id in `to` of the node that has `target` in `from`, given how their nodes pair; or `target` itself. */
uint64_t snw_rebound_target(const sinew_rig *from, const sinew_rig *to, const uint32_t *nodes,
                            uint64_t target);

/* Samples `count` characters, each into its pose. The clips and poses share a rig, and no time is NaN. */
typedef void snw_sample_kernel(const sinew_clip_time *characters, sinew_pose *const *poses, size_t count);
SNW_DECLARE_KERNEL(snw_sample_kernel, snw_sample);

#endif
