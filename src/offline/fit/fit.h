/* Replaces the curve of one cubic track with LINEAR keys that lie on it. */
#ifndef SNW_FIT_FIT_H
#define SNW_FIT_FIT_H

#include "runtime/base/arena.h"
#include "sinew/clip.h"

/* How an error in a track's value becomes one number. */
typedef enum snw_norm {
    SNW_NORM_LENGTH,
    SNW_NORM_ANGLE,
    SNW_NORM_LARGEST,
    SNW_NORM_WEIGHTED /* The sum of each component's error times its weight. */
} snw_norm;

typedef struct snw_fit_goal {
    snw_norm norm;
    const double *weights;
    double tolerance; /* One finer than floats can hold is taken as the finest that they can. */
    double fps;       /* If not 0, the keys come at this rate instead. */
} snw_fit_goal;

/* The keys span the same times, and live in the arena. False if it failed. */
bool snw_fit(const sinew_clip *clip, uint32_t track, const snw_fit_goal *goal, snw_arena *arena,
             sinew_track *out);

#endif
