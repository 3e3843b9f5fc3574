#ifndef SNW_MEASURE_DIFF_H
#define SNW_MEASURE_DIFF_H

#include "offline/measure/distance.h"

/* All that sinew_diff_create does once its files are open. `diff` starts zeroed, and points into `result`. */
sinew_status snw_diff_models(const snw_model *const models[2], double tolerance, snw_arena *result,
                             sinew_diff *diff, sinew_error *error);

#endif
