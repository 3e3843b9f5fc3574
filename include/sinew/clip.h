/* A clip is a set of tracks over time, for one rig. It is immutable, and sampling keeps no cursor, so any
 * number of characters and threads share it and a seek costs what playing costs. */
#ifndef SINEW_CLIP_H
#define SINEW_CLIP_H

#include "sinew/pose.h"
#include "sinew/target.h"

SINEW_BEGIN_DECLS

typedef struct sinew_clip sinew_clip;

typedef enum sinew_interpolation {
    SINEW_INTERPOLATION_LINEAR = 0, /* For rotations, slerp. */
    SINEW_INTERPOLATION_STEP = 1,
    SINEW_INTERPOLATION_CUBICSPLINE = 2
} sinew_interpolation;

/* Keys as glTF lays them out. Equal neighbouring times make a jump, at which the last of them wins.
 * A boolean steps whatever the interpolation. */
typedef struct sinew_track {
    sinew_path path;
    uint32_t node;
    uint32_t index;
    sinew_interpolation interpolation;
    uint32_t key_count;  /* At least 1. */
    uint32_t width;      /* Floats in one value. 0: that of the target; any other must equal it. */
    const float *times;  /* key_count, never falling. */
    const float *values; /* One value per key; for CUBICSPLINE an in-tangent, a value and an out-tangent. */
} sinew_track;

/* A marker that a player reports each time that it crosses it. */
typedef struct sinew_event {
    float seconds; /* Not negative. */
    const char *name;
    uint64_t payload; /* The host's. */
    uint64_t target;  /* A target id (sinew/target.h), or 0. It does not fire where masks hide that node. */
} sinew_event;

typedef struct sinew_clip_desc {
    const char *name;
    const sinew_track *tracks; /* Where two drive the same value, the later wins. */
    uint32_t track_count;
    const sinew_event *events; /* In any order; those at one time fire in this one. */
    uint32_t event_count;
    float duration; /* The least; it runs to its last key or event if that is later. */
} sinew_clip_desc;

/* Makes a clip from tracks and events.
 * Ownership: copies `desc`; free with sinew_clip_destroy. Threads: any. Errors:
 * INVALID, with the pointer "/tracks/N", for a target that the rig lacks, falling times, or a number that is
 * not finite. */
SINEW_API sinew_status sinew_clip_create(const sinew_rig *rig, const sinew_clip_desc *desc, sinew_clip **out,
                                         sinew_error *error);

typedef struct sinew_retarget_options {
    const sinew_match_options *match; /* May be NULL. */
    bool keep_lengths; /* Of the transforms, take only rotations and the root's translation, so that bones
                          keep their lengths. The root is the topmost node that the clip drives, or whose
                          translation moves. */
    void (*unbound)(void *user, const sinew_clip *clip,
                    uint32_t track); /* Told of each track that finds no target. */
    void *user;
} sinew_retarget_options;

/* Makes the same clip for another rig, whose nodes and properties are found as sinew_rig_match finds them.
 * Twins get the keys as they are; where joint axes, rest poses or units differ, the keys are corrected. The
 * skins of the rigs' assets tell an end joint with other axes from a posed one. For rigs with other names or
 * hierarchies, see sinew/retarget.h. `options` may be NULL.
 * Ownership: free with sinew_clip_destroy. Threads: any. Errors: as sinew_rig_match; INVALID if none of its
 * tracks finds a target, or none of those that move; or if the rigs differ too much to correct. */
SINEW_API sinew_status sinew_clip_retarget(const sinew_clip *clip, const sinew_rig *rig,
                                           const sinew_retarget_options *options, sinew_clip **out,
                                           sinew_error *error);

/* Ends a clip. Ownership: gives it up. Threads: any. Errors: none. */
SINEW_API void sinew_clip_destroy(sinew_clip *clip);

/* The rig that it was made for. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API const sinew_rig *sinew_clip_rig(const sinew_clip *clip);

/* Its name, or "". Ownership: the clip's. Threads: any. Errors: none. */
SINEW_API const char *sinew_clip_name(const sinew_clip *clip);

/* Its length in seconds: it runs from 0 to its last key or event.
 * Ownership: borrows. Threads: any. Errors: none. */
SINEW_API double sinew_clip_duration(const sinew_clip *clip);

/* The memory that it takes when ready to sample, with the keys that it reads from a pack.
 * Ownership: borrows. Threads: any. Errors: none. */
SINEW_API size_t sinew_clip_bytes(const sinew_clip *clip);

/* Whether it came from sinew/compress.h. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API bool sinew_clip_is_compressed(const sinew_clip *clip);

/* The clip as it was given, to the bit, with each track's `width` filled in; or for a compressed clip, LINEAR
 * and STEP tracks that play as it does. This is for tools: a clip keeps its keys in the form that it samples,
 * so the first call unpacks them, which doubles its memory at least.
 * Ownership: the clip's; the first call allocates. Threads: any. Errors: the usual. */
SINEW_API sinew_status sinew_clip_describe(const sinew_clip *clip, const sinew_clip_desc **out,
                                           sinew_error *error);

/* The number of tracks. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API uint32_t sinew_clip_track_count(const sinew_clip *clip);

/* One track of sinew_clip_describe.
 * Ownership: as there. Threads: any. Errors: NULL past the last, or if memory ran out. */
SINEW_API const sinew_track *sinew_clip_track(const sinew_clip *clip, uint32_t track);

/* The number of events. Ownership: borrows. Threads: any. Errors: none. */
SINEW_API uint32_t sinew_clip_event_count(const sinew_clip *clip);

/* An event, in the order given. Ownership: the clip's. Threads: any. Errors: NULL past the last. */
SINEW_API const sinew_event *sinew_clip_event(const sinew_clip *clip, uint32_t event);

/* Sets all of `pose`: what the clip drives to its value at `seconds`, and everything else to rest. Outside
 * its keys a track holds the nearest; nothing wraps.
 * Ownership: borrows. Threads: one at a time per pose. Errors: ARGUMENT for a NaN time, or a pose of another
 * rig. */
SINEW_API sinew_status sinew_clip_sample(const sinew_clip *clip, double seconds, sinew_pose *pose,
                                         sinew_error *error);

/* One of the clip's tracks at `seconds`, in double precision, for tools that measure a motion. `value` holds
 * `width` numbers.
 * Ownership: as sinew_clip_describe. Threads: any. Errors: ARGUMENT for a NaN time, or a track that the clip
 * lacks. */
SINEW_API sinew_status sinew_clip_sample_track(const sinew_clip *clip, uint32_t track, double seconds,
                                               double *value, sinew_error *error);

SINEW_END_DECLS

#endif
