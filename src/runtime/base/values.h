/* The rules about values that code, packs and glTF all obey. Each search returns the index of the first value
 * that breaks its rule, or `count` when none does. */
#ifndef SNW_BASE_VALUES_H
#define SNW_BASE_VALUES_H

#include "sinew/core.h"

#include <float.h>

/* Clamps a number so that it may be cast to a float. */
static inline double snw_within_floats(double value) {
    value = value < FLT_MAX ? value : FLT_MAX;
    return value > -FLT_MAX ? value : -FLT_MAX;
}

static inline bool snw_is_fraction(float value) {
    return value >= 0 && value <= 1;
}

size_t snw_first_non_finite(const float *values, size_t count);

/* Of finite values; 0 if there are none. */
float snw_largest_magnitude(const float *values, size_t count);

/* The first time that is before the one preceding it; with `strictly`, that is not after it. */
size_t snw_first_out_of_order(const float *times, size_t count, bool strictly);

/* Finds each node's number of ancestors. A node on a loop gets SNW_ON_LOOP and one beneath a loop
 * SNW_BELOW_LOOP; the result is the first node on a loop. Each parent is below `count`, or SINEW_NONE. */
#define SNW_ON_LOOP (SINEW_NONE - 1)
#define SNW_BELOW_LOOP (SINEW_NONE - 2)
uint32_t snw_find_depths(const uint32_t *parents, uint32_t count, uint32_t *depths);

#endif
