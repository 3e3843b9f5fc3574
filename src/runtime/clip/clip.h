/* A runtime clip holds its keys once, in the form that its codec samples. Source tracks are only made again
 * for a tool that asks for them. */
#ifndef SNW_CLIP_CLIP_H
#define SNW_CLIP_CLIP_H

#include "runtime/base/atomic.h"
#include "runtime/clip/constants.h"

/* Samples `count` characters, at most SNW_BATCH, that all play the clip of the first. It sets all of each
 * pose but the `idle` rotations. With `prefetch`, SNW_BATCH more poses follow, which the caller samples next.
 */
typedef void snw_sample_kernel(const sinew_clip_time *characters, sinew_pose *const *poses, size_t count,
                               snw_idle_blocks idle, bool prefetch);

/* A batch with fewer characters is faster one by one. One with more is filled up with its last. */
enum {
    SNW_SMALLEST_BATCH = 3
};

typedef struct snw_filled_batch {
    sinew_clip_time characters[SNW_BATCH];
    sinew_pose *poses[SNW_BATCH];
} snw_filled_batch;

static inline void snw_fill_batch(const sinew_clip_time *characters, sinew_pose *const *poses, size_t count,
                                  snw_filled_batch *out) {
    for (size_t i = 0; i < SNW_BATCH; i++) {
        out->characters[i] = characters[i < count ? i : count - 1];
        out->poses[i] = poses[i < count ? i : count - 1];
    }
}

/* A way to store keys. */
typedef struct snw_codec {
    snw_sample_kernel *(*sampler)(sinew_simd simd);
    /* Gives `tracks`, whose targets and widths are set, their keys in `arena`. False if that failed. */
    bool (*unpack)(const sinew_clip *clip, sinew_track *tracks, snw_arena *arena);
} snw_codec;

struct sinew_clip {
    snw_arena arena;
    const sinew_rig *rig;
    snw_sample_kernel *sample; /* The codec's, for the rig's SIMD path. */
    const void *keys;          /* The codec's own. */
    snw_constants constants;
    const snw_codec *codec;
    const char *name;
    double duration;
    uint64_t bytes;               /* What it took from the allocator, and what it uses of a pack. */
    const unsigned char *targets; /* Of each track, for snw_clip_next_target. */
    const sinew_event *events;
    uint32_t track_count, event_count;

    /* What sinew_clip_describe unpacks when it is first called. */
    snw_atomic lock, is_described;
    const sinew_clip_desc *description;
};

enum {
    SNW_MOST_TARGET_BYTES = 9
};

/* Writes a track's target as `targets` holds it, and returns its size. */
size_t snw_write_target(const sinew_track *track, unsigned char *to);

/* The path, node, index and width of the next track. `cursor` starts as the clip's `targets`. */
sinew_track snw_clip_next_target(const sinew_clip *clip, const unsigned char **cursor);

/* The clip with tracks that have only their targets, which live in `arena`. NULL if that failed. */
sinew_track *snw_clip_targets(const sinew_clip *clip, snw_arena *arena, sinew_clip_desc *out);

/* The clip with its tracks, which live in `arena`. */
sinew_status snw_clip_unpack(const sinew_clip *clip, snw_arena *arena, sinew_clip_desc *out,
                             sinew_error *error);

/* A step of making a clip: checks and copies the events, and sets the least duration. */
sinew_status snw_clip_copy_events(sinew_clip *clip, const sinew_clip_desc *desc, sinew_error *error);

/* A copy of events with their names. NULL if the arena failed. */
sinew_event *snw_events_copy(snw_arena *arena, const sinew_event *events, uint32_t count);

/* The id in `to` of the node that has `target` in `from`, given how their nodes pair; or `target` itself. */
uint64_t snw_rebound_target(const sinew_rig *from, const sinew_rig *to, const uint32_t *nodes,
                            uint64_t target);

#endif
