/* How far a track moves, during a span of time, from its value in the middle of that span. */
#ifndef SNW_DEFORM_TRACK_RANGE_H
#define SNW_DEFORM_TRACK_RANGE_H

#include "sinew/clip.h"

/* From `start` up to `end`, which is left out unless the two are equal. */
typedef struct snw_time_span {
    double start, end;
} snw_time_span;

typedef struct snw_track_range {
    double middle[4];
    double radius; /* A distance; for a rotation, the farthest that it moves a point of the unit sphere. */
} snw_track_range;

/* Of `count` components from `first`: at most 3, or a rotation's 4. It covers the sampler's rounding too. */
snw_track_range snw_track_range_during(const sinew_track *track, size_t first, size_t count,
                                       snw_time_span span);

/* The number of keys strictly inside a span. If there are any, `median` gets the time of the middle one. */
size_t snw_track_keys_inside(const sinew_track *track, snw_time_span span, double *median);

#endif
