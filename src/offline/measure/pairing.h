/* Finds what is the same thing in two revisions of a model. */
#ifndef SNW_MEASURE_PAIRING_H
#define SNW_MEASURE_PAIRING_H

#include "offline/measure/model.h"

/* Gives each side, for each of its targets, the other side's or SINEW_NONE. Nodes pair as in sinew_rig_match,
 * and the rest by their place in the hierarchy, which finds those that were renamed. */
sinew_status snw_pair_targets(const snw_model *const models[2], snw_arena *arena, uint32_t *partners[2],
                              sinew_error *error);

/* The same for animations: by a name that is unique in both, and then by index. */
sinew_status snw_pair_animations(const snw_model *const models[2], snw_arena *arena, uint32_t *partners[2],
                                 sinew_error *error);

#endif
