/* Corrects tracks that are bound by name, where the two rigs' joint axes, rest poses or units differ. */
#ifndef SNW_CLIP_REST_CORRECTION_H
#define SNW_CLIP_REST_CORRECTION_H

#include "runtime/rig/rig.h"

/* Sets `bind` for each joint whose parent is in the same skin. A failure sticks in the arena. */
void snw_note_bind_pose(sinew_rig *rig, sinew_skin *const *skins, uint32_t skin_count, snw_arena *temporary);

/* `partners` has, for each node of `from`, its node in `to`. The tracks of `clip` have their targets in `to`
 * already. Between twins they stay as they are, but for end joints with other axes; otherwise the clip gets
 * others, which live in the arena. INVALID if the rigs differ by more than a change to each track alone can
 * mend. */
sinew_status snw_correct_for_rest(const sinew_rig *from, const sinew_rig *to, const uint32_t *partners,
                                  sinew_clip_desc *clip, snw_arena *arena, sinew_error *error);

#endif
