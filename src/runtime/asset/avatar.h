#ifndef SNW_ASSET_AVATAR_H
#define SNW_ASSET_AVATAR_H

#include "runtime/rig/rig.h"
#include "sinew/humanoid.h"

/* Checks an avatar, which may be NULL, against its rig, and copies it into the arena. */
sinew_status snw_avatar_copy(const sinew_avatar *avatar, const sinew_rig *rig, snw_arena *arena,
                             const sinew_avatar **out, sinew_error *error);

#endif
