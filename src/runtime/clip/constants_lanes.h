/* Writing a clip's constants, for the kernels that sample. */
#ifndef SNW_CLIP_CONSTANTS_LANES_H
#define SNW_CLIP_CONSTANTS_LANES_H

#include "runtime/clip/constants.h"
#include "runtime/math/lanes.h"

/* Sets the whole pose, and marks it as holding these constants. A row is stored in the vectors that will read
 * it, since a load waits long for memcpy's stores. */
SNW_INLINE void snw_constants_write(const snw_constants *constants, sinew_pose *pose) {
    float *values = snw_pose_values(pose);
    const snw_constants local = *constants;
    SNW_UNROLL_FOUR
    for (size_t i = 0, end = pose->rig->pose_size; i < end; i += LANES) {
        lanes_store(values + i, lanes_load(local.base + i));
    }
    for (size_t i = 0; i < local.row_count; i++) {
        for (size_t lane = 0; lane < SNW_ROW; lane += LANES) {
            lanes_store(values + local.offsets[i] + lane, lanes_load(local.rows + i * SNW_ROW + lane));
        }
    }
    pose->constants = local.hash;
    pose->moving = local.moving;
}

#endif
