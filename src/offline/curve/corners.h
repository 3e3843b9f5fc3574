/* Where a curve may have a corner or a jump, so that fitting can put a key there. */
#ifndef SNW_CURVE_CORNERS_H
#define SNW_CURVE_CORNERS_H

#include "sinew/curve.h"

/* Returns false to stop. A curve may have billions of corners, so set a limit. */
typedef bool (*snw_corner_visitor)(void *user, double seconds);

/* Visits the key times, seams, steps and bounces within `from` .. `to`, which are finite: in no set order,
 * and some more than once. False if the visitor stopped it. Never allocates.
 *
 * A time is right to within rounding, and a jump's own time may belong to either side, so sample a little
 * before and after it. What a callback or a map does is unknown. Through a retiming they are found by search,
 * which misses those that the time passes and passes back over within 1/256 of the range. */
bool snw_curve_visit_corners(const sinew_curve *curve, double from, double to, snw_corner_visitor visit,
                             void *user);

#endif
