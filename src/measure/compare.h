/* Finds how far two bodies stray while each plays a clip. */
#ifndef SNW_MEASURE_COMPARE_H
#define SNW_MEASURE_COMPARE_H

#include "measure/body.h"

/* `partners` gives each part of the first body its part in the second, or SINEW_NONE. A NULL clip is the rest
 * pose. The gap gets no animation and no names, and its property's path is the first rig's. */
sinew_status snw_compare(snw_body bodies[2], const uint32_t *partners, const sinew_clip *const clips[2],
                         const sinew_allocator *allocator, sinew_gap *gap, sinew_error *error);

#endif
