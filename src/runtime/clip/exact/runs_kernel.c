/* The part of sampling a full batch that gains from sixteen lanes. */
#include "runtime/clip/exact/runs.h"

void SNW_KERNEL(snw_sample_runs)(const snw_group *group, const snw_batch *batch) {
    if (group->mode == SINEW_INTERPOLATION_LINEAR) {
        sample_runs(group, batch, SNW_BATCH, SINEW_INTERPOLATION_LINEAR);
    } else if (group->mode == SINEW_INTERPOLATION_STEP) {
        sample_runs(group, batch, SNW_BATCH, SINEW_INTERPOLATION_STEP);
    } else {
        sample_runs(group, batch, SNW_BATCH, SINEW_INTERPOLATION_CUBICSPLINE);
    }
}
